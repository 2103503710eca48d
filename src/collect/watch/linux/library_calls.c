/* Where tracing is denied. The linker binds a driver's calls to the program's own functions before
 * the C library's, so these see them, even from a constructor. Until watch_library_calls() they
 * only pass each call on.
 *
 * dlopen() is not among them: it would search with this program's RUNPATH in place of its caller's.
 * Each has its C library name only as a label, as the headers rename and wrap those functions. */
#include "calls.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The C library's signatures leave no other place for these. */
static struct {
    int channel;
    pid_t process; /* 0 until watching starts */
    atomic_ullong loads_sent;
} watched;

static int send_one_library(struct dl_phdr_info *library, size_t size, void *channel)
{
    (void)size;
    char path[LONGEST_PATH];
    if (library->dlpi_name && strchr(library->dlpi_name, '/') &&
        absolute_path(getpid(), AT_FDCWD, library->dlpi_name, path))
        send_library(*(int *)channel, path);
    return 0;
}

void send_loaded_libraries(int channel)
{
    dl_iterate_phdr(send_one_library, &channel);
}

static int count_loads(struct dl_phdr_info *library, size_t size, void *count)
{
    (void)size;
    *(unsigned long long *)count = library->dlpi_adds;
    return 1;
}

static void send_new_libraries(void)
{
    unsigned long long loads = 0;
    if (getpid() == watched.process && dl_iterate_phdr(count_loads, &loads) &&
        atomic_exchange(&watched.loads_sent, loads) != loads)
        send_loaded_libraries(watched.channel);
}

void watch_library_calls(int channel)
{
    watched.channel = channel;
    watched.process = getpid();
    atexit(send_new_libraries);
}

/* For TOUCH_CONTROL, `descriptor` is the node's. Otherwise a relative name starts from it. */
static void note(enum touch_kind kind, int descriptor, const char *name, uint64_t request,
                 bool failed)
{
    if (!watched.process)
        return;
    int error = errno;
    char path[LONGEST_PATH];
    struct touch touch = {kind, path, failed ? error : 0, request, getpid() != watched.process};
    if (kind == TOUCH_CONTROL
            ? is_failed_control(getpid(), descriptor, request, touch.error, path)
            : touch.error != EFAULT && name && absolute_path(getpid(), descriptor, name, path)) {
        send_new_libraries();
        send_touch(watched.channel, &touch);
    }
    errno = error;
}

static void *next_function(void *_Atomic *known, const char *name)
{
    if (!*known)
        *known = dlsym(RTLD_NEXT, name);
    return *known;
}

static bool takes_mode(int flags)
{
    enum { UNNAMED_FILE = 020000000 }; /* the bit of O_TMPFILE, which glibc 2.17 lacks */
    return flags & (O_CREAT | UNNAMED_FILE);
}

static enum touch_kind kind_of_fopen(const char *mode)
{
    return *mode != 'r' ? TOUCH_CREATE : strchr(mode, '+') ? TOUCH_WRITE : TOUCH_READ;
}

/* Starts the definition, in which `next` is the C library's function. */
#define REPLACE(type, name, ...)                                                                   \
    __attribute__((used, visibility("default"))) type watched_##name(__VA_ARGS__) __asm__(#name);  \
    type watched_##name(__VA_ARGS__)                                                               \
    {                                                                                              \
        static void *_Atomic known;                                                                \
        type (*next)(__VA_ARGS__) = (type(*)(__VA_ARGS__))next_function(&known, #name);
#define PASS_ON(kind, directory, ...)                                                              \
    int result = next(__VA_ARGS__);                                                                \
    note(kind, directory, path, 0, result < 0);                                                    \
    return result;                                                                                 \
    }
#define READ_MODE                                                                                  \
    va_list rest;                                                                                  \
    va_start(rest, flags);                                                                         \
    unsigned mode = takes_mode(flags) ? va_arg(rest, unsigned) : 0;                                \
    va_end(rest);

#define OPEN(name)                                                                                 \
    REPLACE(int, name, const char *path, int flags, ...)                                           \
    READ_MODE PASS_ON(kind_of_open((unsigned)flags), AT_FDCWD, path, flags, mode)
#define OPEN_AT(name)                                                                              \
    REPLACE(int, name, int directory, const char *path, int flags, ...)                            \
    READ_MODE PASS_ON(kind_of_open((unsigned)flags), directory, directory, path, flags, mode)
#define FORTIFIED_OPEN(name)                                                                       \
    REPLACE(int, name, const char *path, int flags)                                                \
    PASS_ON(kind_of_open((unsigned)flags), AT_FDCWD, path, flags)
#define FORTIFIED_OPEN_AT(name)                                                                    \
    REPLACE(int, name, int directory, const char *path, int flags)                                 \
    PASS_ON(kind_of_open((unsigned)flags), directory, directory, path, flags)
#define WITH_PATH(name, kind, second_type)                                                         \
    REPLACE(int, name, const char *path, second_type second) PASS_ON(kind, AT_FDCWD, path, second)
#define OPEN_STREAM(name, kind, arguments, ...)                                                    \
    REPLACE(void *, name, __VA_ARGS__)                                                             \
    void *stream = next arguments;                                                                 \
    note(kind, AT_FDCWD, path, 0, !stream);                                                        \
    return stream;                                                                                 \
    }
#define CONTROL(name, request_type)                                                                \
    REPLACE(int, name, int descriptor, request_type request, ...)                                  \
    va_list rest;                                                                                  \
    va_start(rest, request);                                                                       \
    int result = next(descriptor, request, va_arg(rest, void *));                                  \
    va_end(rest);                                                                                  \
    note(TOUCH_CONTROL, descriptor, NULL, (uint32_t)request, result < 0);                          \
    return result;                                                                                 \
    }

OPEN(open)
OPEN_AT(openat)
OPEN_STREAM(fopen, kind_of_fopen(mode), (path, mode), const char *path, const char *mode)
OPEN_STREAM(opendir, TOUCH_READ, (path), const char *path)
WITH_PATH(access, TOUCH_LOOK, int)
WITH_PATH(mkdir, TOUCH_CREATE, mode_t)

#ifdef __GLIBC__
CONTROL(ioctl, unsigned long)
OPEN(open64)
OPEN_AT(openat64)
FORTIFIED_OPEN(__open_2)
FORTIFIED_OPEN(__open64_2)
FORTIFIED_OPEN_AT(__openat_2)
FORTIFIED_OPEN_AT(__openat64_2)
OPEN_STREAM(fopen64, kind_of_fopen(mode), (path, mode), const char *path, const char *mode)
#else
CONTROL(ioctl, int)
#endif

/* Before glibc 2.33 there is no function of these names to pass the call on to. */
#if defined __GLIBC__ && __GLIBC_MINOR__ >= 33
WITH_PATH(stat, TOUCH_LOOK, void *)
WITH_PATH(stat64, TOUCH_LOOK, void *)
#endif
