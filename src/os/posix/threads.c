/* Threads and locks. */
#include "clinfo/os.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

struct lock {
    pthread_mutex_t mutex;
};

struct thread {
    pthread_t handle;
    void (*run)(void *context);
    void *context;
};

unsigned processor_count(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (unsigned)count : 1;
}

struct lock *lock_new(struct arena *arena)
{
    struct lock *lock = arena_array(arena, 1, sizeof *lock);
    pthread_mutex_init(&lock->mutex, NULL);
    return lock;
}

void lock_take(struct lock *lock)
{
    pthread_mutex_lock(&lock->mutex);
}

void lock_release(struct lock *lock)
{
    pthread_mutex_unlock(&lock->mutex);
}

static void *enter_thread(void *context)
{
    struct thread *thread = context;
    thread->run(thread->context);
    return NULL;
}

struct thread *thread_start(struct arena *arena, void (*run)(void *context), void *context)
{
    /* musl's default is too small for a driver's compiler. */
    enum { STACK_SIZE = 8 << 20 };
    struct thread *thread = arena_array(arena, 1, sizeof *thread);
    *thread = (struct thread){.run = run, .context = context};
    pthread_attr_t attributes;
    size_t size = 0;
    pthread_attr_init(&attributes);
    if (pthread_attr_getstacksize(&attributes, &size) == 0 && size < STACK_SIZE)
        pthread_attr_setstacksize(&attributes, STACK_SIZE);
    int error = pthread_create(&thread->handle, &attributes, enter_thread, thread);
    pthread_attr_destroy(&attributes);
    return error ? NULL : thread;
}

void thread_join(struct thread *thread)
{
    pthread_join(thread->handle, NULL);
}
