/* macOS's share of starting a child. */
#include "../posix/system.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <mach-o/dyld.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

const char *const loader_names[] = {"/System/Library/Frameworks/OpenCL.framework/OpenCL",
                                    "libOpenCL.1.dylib", NULL};

/* Apple's frameworks are not safe to use between fork and exec. */
const bool drivers_survive_fork = false;

int nameless_file(size_t size)
{
    char name[32];
    snprintf(name, sizeof name, "/clinfo-%d", getpid());
    int file = shm_open(name, O_RDWR | O_CREAT | O_EXCL, 0600);
    if (file < 0 || (shm_unlink(name) == 0 && ftruncate(file, (off_t)size) == 0))
        return file;
    close(file);
    return -1;
}

int open_own_program(void)
{
    char path[PATH_MAX];
    return _NSGetExecutablePath(path, &(uint32_t){sizeof path}) == 0
               ? open(path, O_RDONLY | O_CLOEXEC)
               : -1;
}

void execute_program(int program, char *const *arguments, char *const *environment)
{
    char path[PATH_MAX];
    if (fcntl(program, F_GETPATH, path) == 0)
        execve(path, arguments, environment);
}

void bind_to_parent(void)
{
}

int leave_keyring(void)
{
    return 0;
}

/* Apple's compiler is a service, so a worker that waits for it would seem idle. */
double group_processor_seconds(pid_t leader)
{
    (void)leader;
    return -1;
}

/* backtrace() has it. */
const void *interrupted_code(const void *context)
{
    (void)context;
    return NULL;
}

const char *library_path(struct arena *arena, void *library)
{
    for (uint32_t i = 0; i < _dyld_image_count(); i++) {
        void *other = library_open(_dyld_get_image_name(i), LIBRARY_IF_LOADED);
        if (other)
            library_close(other);
        if (other == library)
            return arena_copy(arena, _dyld_get_image_name(i));
    }
    return NULL;
}
