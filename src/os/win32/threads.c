/* Threads and locks. */
#include "wide.h"

struct lock {
    SRWLOCK slim;
};

struct thread {
    HANDLE handle;
    void (*run)(void *context);
    void *context;
};

unsigned processor_count(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

struct lock *lock_new(struct arena *arena)
{
    struct lock *lock = arena_array(arena, 1, sizeof *lock);
    InitializeSRWLock(&lock->slim);
    return lock;
}

void lock_take(struct lock *lock)
{
    AcquireSRWLockExclusive(&lock->slim);
}

void lock_release(struct lock *lock)
{
    ReleaseSRWLockExclusive(&lock->slim);
}

static DWORD WINAPI enter_thread(void *context)
{
    struct thread *thread = context;
    thread->run(thread->context);
    return 0;
}

struct thread *thread_start(struct arena *arena, void (*run)(void *context), void *context)
{
    struct thread *thread = arena_array(arena, 1, sizeof *thread);
    *thread = (struct thread){.run = run, .context = context};
    thread->handle = CreateThread(NULL, 0, enter_thread, thread, 0, NULL);
    return thread->handle ? thread : NULL;
}

void thread_join(struct thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}
