/* Linux's share of starting a child. Calls that glibc 2.17 lacks are made by number. */
#include "../posix/system.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#ifdef __ANDROID__
const char *const loader_names[] = {"libOpenCL.so", NULL};
#else
const char *const loader_names[] = {"libOpenCL.so.1", NULL};
#endif

const bool drivers_survive_fork = true;

/* The kernel's numbers, which old headers lack. */
enum {
    MEMORY_FILE_CLOSES_AND_SEALS = 3,
    ADD_SEALS = 1033,
    SEAL_SHRINKING = 2,
    JOIN_SESSION_KEYRING = 1,
};

enum { ROOM_FOR_SHARING = 16 << 20 };

static int open_nameless(void)
{
    int file = -1;
#ifdef SYS_memfd_create
    file = (int)syscall(SYS_memfd_create, "clinfo", MEMORY_FILE_CLOSES_AND_SEALS);
#endif
    /* Kernels before 3.17, such as the ODROID-XU4's 3.10. */
    static const char *const parents[] = {"/dev/shm", "/tmp"};
    for (size_t i = 0; file < 0 && i < COUNT_OF(parents); i++) {
        char path[32];
        snprintf(path, sizeof path, "%s/clinfo-XXXXXX", parents[i]);
        if ((file = mkostemp(path, O_CLOEXEC)) < 0)
            continue;
        unlink(path);
        /* A page that a full file system cannot supply would be a SIGBUS. */
        if (free_bytes_in(parents[i]) < ROOM_FOR_SHARING) {
            close(file);
            file = -1;
        }
    }
    return file;
}

int nameless_file(size_t size)
{
    int file = open_nameless();
    if (file >= 0 && ftruncate(file, (off_t)size) != 0) {
        close(file);
        return -1;
    }
    /* Or a child could cut the memory from under its parent. */
    fcntl(file, ADD_SEALS, SEAL_SHRINKING);
    return file;
}

int open_own_program(void)
{
    /* Started as `ld.so PROGRAM`, this process has a C library that the file alone would not get.
     */
    if (!getauxval(AT_BASE))
        return -1;
    int program = open("/proc/self/exe", O_PATH | O_CLOEXEC);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the kernel passes it */
    const char *started_as = (const char *)getauxval(AT_EXECFN);
    return program < 0 && started_as ? open(started_as, O_PATH | O_CLOEXEC) : program;
}

void execute_program(int program, char *const *arguments, char *const *environment)
{
#ifdef SYS_execveat
    syscall(SYS_execveat, program, "", arguments, environment, AT_EMPTY_PATH);
#endif
    fexecve(program, arguments, environment);
}

void bind_to_parent(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* A program that is executed by descriptor is otherwise listed under that number. */
    prctl(PR_SET_NAME, "clinfo");
}

/* Whoever holds a session keyring may read its keys, whatever their ids. A kernel without keyrings,
 * or a seccomp filter such as Docker's, refuses this call to every library too. */
int leave_keyring(void)
{
    bool has_left = syscall(SYS_keyctl, JOIN_SESSION_KEYRING, NULL) >= 0;
    return has_left || errno == ENOSYS || errno == EPERM ? 0 : errno;
}

double group_processor_seconds(pid_t leader)
{
    /* Fields of /proc/PID/stat after the name. The last two times are of children that ended. */
    enum { FIRST_TIME = 11, LAST_TIME = 14 };
    struct arena arena = {0};
    double ticks = -1;
    /* A /proc that was mounted for another PID namespace has other numbers. */
    bool is_ours = same_file("/proc/self", arena_printf(&arena, "/proc/%d", (int)getpid()));
    string_list folders = is_ours ? glob_in(&arena, "/proc/", "[0-9]*") : (string_list){0};
    EACH(folder, folders) {
        if (getpgid((pid_t)strtol(base_name(*folder), NULL, 10)) != leader)
            continue;
        const char *line = first_line(&arena, *folder, "stat");
        const char *after_name = line ? strrchr(line, ')') : NULL;
        string_list fields = split(&arena, after_name ? after_name + 1 : "", " ");
        for (size_t i = FIRST_TIME; i <= LAST_TIME && i < fields.count; i++)
            ticks = (ticks < 0 ? 0 : ticks) + strtod(fields.items[i], NULL);
    }
    arena_free(&arena);
    return ticks / (double)sysconf(_SC_CLK_TCK);
}

const void *interrupted_code(const void *context)
{
    const mcontext_t *registers = &((const ucontext_t *)context)->uc_mcontext;
    uintptr_t address = 0;
#if defined(__x86_64__)
    address = (uintptr_t)registers->gregs[REG_RIP];
#elif defined(__i386__)
    address = (uintptr_t)registers->gregs[REG_EIP];
#elif defined(__aarch64__)
    address = registers->pc;
#elif defined(__arm__)
    address = registers->arm_pc;
#else
    (void)registers;
#endif
    return (const void *)address; /* NOLINT(*-no-int-to-ptr) */
}

const char *library_path(struct arena *arena, void *library)
{
    struct link_map *map = NULL;
    return dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 && *map->l_name
               ? arena_copy(arena, map->l_name)
               : NULL;
}
