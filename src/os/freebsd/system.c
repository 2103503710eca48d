/* FreeBSD's share of starting a child. */
#include "../posix/system.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/procctl.h>
#include <time.h>
#include <unistd.h>

const char *const loader_names[] = {"libOpenCL.so.1", "/usr/local/lib/libOpenCL.so.1", NULL};

const bool drivers_survive_fork = true;

int nameless_file(size_t size)
{
    int file = shm_open(SHM_ANON, O_RDWR, 0600);
    if (file < 0 || ftruncate(file, (off_t)size) == 0)
        return file;
    close(file);
    return -1;
}

int open_own_program(void)
{
    char path[PATH_MAX];
    return elf_aux_info(AT_EXECPATH, path, sizeof path) == 0 ? open(path, O_EXEC | O_CLOEXEC) : -1;
}

void execute_program(int program, char *const *arguments, char *const *environment)
{
    fexecve(program, arguments, environment);
}

void bind_to_parent(void)
{
    procctl(P_PID, 0, PROC_PDEATHSIG_CTL, &(int){SIGKILL});
}

int leave_keyring(void)
{
    return 0;
}

/* Only the leader's own. */
double group_processor_seconds(pid_t leader)
{
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(leader, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return -1;
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

const void *interrupted_code(const void *context)
{
#ifdef __x86_64__
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is a register */
    return (const void *)((const ucontext_t *)context)->uc_mcontext.mc_rip;
#else
    (void)context;
    return NULL;
#endif
}

const char *library_path(struct arena *arena, void *library)
{
    struct link_map *map = NULL;
    return dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 ? arena_copy(arena, map->l_name) : NULL;
}
