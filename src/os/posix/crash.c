/* Notes in which library this process crashes, and then lets it die as it would have. */
#include "system.h"

#include <dlfcn.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { MOST_FRAMES = 64, SECONDS_TO_LOOK = 1 };

/* A signal's handler can be given nothing, so this one variable is global. */
static struct {
    char *path;
    size_t size;
    int (*backtrace)(void **frames, int count); /* musl has none */
    volatile sig_atomic_t first_signal;
} crash;

static bool is_runtime(const char *path)
{
    static const char *const patterns[] = {
        "libc.so*", "libc-2.*",  "libpthread[.-]*", "libthr.so*",  "ld-*",   "libstdc++*",
        "libc++*",  "libgcc_s*", "libasan*",        "libsystem_*", "linux-*"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (matches_pattern(patterns[i], base_name(path)))
            return true;
    return false;
}

/* NULL for this program's own code, and for code that is in no file. */
static const char *library_with(const void *code)
{
    Dl_info own;
    Dl_info other;
    return dladdr(&crash, &own) && dladdr(code, &other) && other.dli_fbase != own.dli_fbase
               ? other.dli_fname
               : NULL;
}

static const char *caller_of_runtime(void)
{
    void *frames[MOST_FRAMES];
    int count = crash.backtrace ? crash.backtrace(frames, MOST_FRAMES) : 0;
    bool is_past_handler = false;
    for (int i = 0; i < count; i++) {
        const char *library = library_with(frames[i]);
        if (library ? !is_runtime(library) : is_past_handler)
            return library;
        is_past_handler |= library != NULL;
    }
    return NULL;
}

static const char *crashed_library(const void *context)
{
    const void *code = interrupted_code(context);
    const char *library = library_with(code);
    if (code && (!library || !is_runtime(library)))
        return library;
    /* backtrace() loads a library, which glibc's linker cannot do if it has just crashed itself. */
    return library && starts_with(base_name(library), "ld-") ? NULL : caller_of_runtime();
}

/* Looking can crash too, or wait for a lock that the crashed code holds. Either brings this handler
 * back, and the first signal still ends the process. */
static void on_crash(int number, siginfo_t *details, void *context)
{
    (void)details;
    if (!crash.first_signal) {
        crash.first_signal = number;
        struct sigaction same = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_NODEFER};
        sigaction(SIGALRM, &same, NULL);
        sigprocmask(SIG_SETMASK, &same.sa_mask, NULL);
        alarm(SECONDS_TO_LOOK);
        const char *library = crashed_library(context);
        /* A driver's own child may have crashed earlier, and left its note. */
        library = library && strlen(library) < crash.size ? library : "";
        memcpy(crash.path, library, strlen(library) + 1);
    }
    signal(crash.first_signal, SIG_DFL);
    kill(getpid(), crash.first_signal);
}

void note_crashes_in(char *path, size_t size)
{
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    crash.path = path;
    crash.size = size;
    *(void **)&crash.backtrace = dlsym(RTLD_DEFAULT, "backtrace");
    struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_NODEFER};
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &action, NULL);
}
