/* Reaches the record, and gives each process its part of it. */
#include "../process/process.h"
#include "layer.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

struct layer_state layer;
_Thread_local struct thread_state this_thread;

static atomic_flag lock = ATOMIC_FLAG_INIT;
static bool is_refused; /* the record had no room for this process */

bool start_layer(void)
{
    Dl_info self;
    char path[64];
    if (!dladdr(&layer, &self))
        return false;
    layer.path = self.dli_fname;
    snprintf(path, sizeof path, "%.*s%d", (int)strlen(layer.path) - 1, layer.path,
             RECORD_DESCRIPTOR);
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return false;
    /* The lock lasts as long as the mapping does, and tells the holder that it is still needed. */
    flock(file, LOCK_SH);
    size_t size = (size_t)lseek(file, 0, SEEK_END);
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (memory == MAP_FAILED)
        return false;
    madvise(memory, size, MADV_DONTDUMP);
    layer.record = memory;
    layer.records = layer.record->head.records;
    layer.chooses = layer.record->head.shown_count;
    layer.record->head.loads++;
    return true;
}

bool is_choosing_devices(void)
{
    return layer.chooses;
}

struct library *fresh_library(size_t place, const char *path)
{
    layer.libraries[place] = (struct library){.path = path};
    return &layer.libraries[place];
}

void note_bypass(const char *path)
{
    layer.record->head.bypasses++;
    if (!layer.chooses)
        return;
    dprintf(STDERR_FILENO, "clinfo: cannot choose devices for %s, which opens %s by itself\n",
            program_invocation_short_name, path);
    _exit(2);
}

void lock_process(void)
{
    while (atomic_flag_test_and_set_explicit(&lock, memory_order_acquire))
        sched_yield();
}

void unlock_process(void)
{
    atomic_flag_clear_explicit(&lock, memory_order_release);
}

void *take_memory(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static void on_fork(void)
{
    layer.parent = layer.process ? layer.process : layer.parent;
    layer.process = NULL;
    is_refused = false;
    unlock_process();
}

/* It keeps the parent's handles, and a driver may not survive being asked about them again. */
static void inherit_devices(struct recorded_process *process, const struct recorded_process *parent)
{
    unsigned count = parent->device_count % (MOST_SEEN_DEVICES + 1);
    memcpy(process->devices, parent->devices, count * sizeof *parent->devices);
    for (struct recorded_device *device = process->devices; count--; device++) {
        device->kernels = device->finished_kernels = 0;
        device->has_context = false;
        process->device_count++;
    }
    process->last_device = parent->last_device;
    process->forked_after_init = true;
}

static void add_process(const struct library *library)
{
    static bool follows_forks;
    process_asks(library->path);
    if (!follows_forks && layer.register_atfork)
        follows_forks = layer.register_atfork(NULL, NULL, on_fork, NULL) == 0;
    unsigned place = layer.record->head.process_count++;
    is_refused = place >= MOST_PROCESSES;
    if (is_refused)
        return;
    struct recorded_process *process = &layer.record->processes[place];
    process->pid = (uint32_t)getpid();
    process->last_device = NO_DEVICE;
    snprintf(process->program, sizeof process->program, "%s", program_invocation_short_name);
    snprintf(process->library, sizeof process->library, "%s", library->path);
    if (layer.parent)
        inherit_devices(process, layer.parent);
    layer.process = process;
}

struct recorded_process *this_process(const struct library *library)
{
    if (!layer.process && !is_refused) {
        lock_process();
        if (!layer.process && !is_refused)
            add_process(library);
        unlock_process();
    }
    return layer.process;
}

__attribute__((destructor)) static void note_exit(void)
{
    if (layer.process)
        layer.process->exited = true;
}
