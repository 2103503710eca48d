/* A file in memory has no name but /proc/PID/fd/N, and a program that cannot open its LD_AUDIT
 * complains on stderr. clinfo may be replaced by the command or end before it, so a detached
 * process holds the files until nothing can need them. */
#include "clinfo/os.h"
#include "parts.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LARGEST_ENVIRONMENT = 8 << 20, REPLY_SIZE = 512 };
static const double between_looks = 0.02;

static bool some_environment_has(const char *path)
{
    struct arena arena = {0};
    string_list names = {0};
    bool found = false;
    list_directory(&arena, "/proc", &names);
    EACH(name, names) {
        struct text variables = {0};
        if (**name >= '1' && **name <= '9' && !found)
            read_input(arena_printf(&arena, "/proc/%s/environ", *name), LARGEST_ENVIRONMENT,
                       &variables);
        found |=
            variables.length && find_bytes(variables.data, variables.length, path, strlen(path));
        text_free(&variables);
    }
    arena_free(&arena);
    return found;
}

/* Each process that has the library holds a shared lock. One that is static, or is between two
 * programs, has only the variable; and within execve it has neither, hence the second look. */
static void wait_until_unused(pid_t owner, const char *path)
{
    for (int idle_looks = 0; idle_looks < 2;) {
        bool was_locked = flock(RECORD_DESCRIPTOR, LOCK_EX | LOCK_NB) != 0;
        flock(RECORD_DESCRIPTOR, LOCK_EX);
        flock(RECORD_DESCRIPTOR, LOCK_UN);
        bool has_owner = kill(owner, 0) == 0 || errno == EPERM;
        bool is_named = !was_locked && !has_owner && some_environment_has(path);
        idle_looks = was_locked || has_owner || is_named ? 0 : idle_looks + 1;
        pause_for(is_named ? 1 : between_looks);
    }
}

static void keep_only(struct arena *arena, int library, int record, int *reply)
{
    int kept[] = {library, record, *reply};
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        kept[i] = fcntl(kept[i], F_DUPFD, RECORD_DESCRIPTOR + 1);
    dup2(kept[0], LIBRARY_DESCRIPTOR);
    dup2(kept[1], RECORD_DESCRIPTOR);
    *reply = kept[2];
    string_list names = {0};
    list_directory(arena, "/proc/self/fd", &names);
    EACH(name, names) {
        int file = (int)strtol(*name, NULL, 10);
        if (file != LIBRARY_DESCRIPTOR && file != RECORD_DESCRIPTOR && file != *reply)
            close(file);
    }
}

/* Replies with the path, which starts with a slash, or else with why it cannot be loaded. */
static _Noreturn void hold(struct arena *arena, pid_t owner, int library, int record, int reply)
{
    setsid();
    prctl(PR_SET_NAME, "clinfo-holder");
    keep_only(arena, library, record, &reply);
    /* Only a process with all of this one's capabilities may open its descriptors. */
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {0};
    syscall(SYS_capset, &(struct __user_cap_header_struct){_LINUX_CAPABILITY_VERSION_3, 0}, none);
    const char *path =
        arena_printf(arena, "%s/fd/%d", real_path(arena, "/proc/self"), LIBRARY_DESCRIPTOR);
    bool works = chdir("/") == 0 && dlopen(path, RTLD_NOW);
    const char *words =
        works ? path : arena_printf(arena, "its library does not load: %s", dlerror());
    write_all(reply, words, strlen(words));
    close(reply);
    if (works)
        wait_until_unused(owner, path);
    _exit(0);
}

const char *start_holder(struct arena *arena, int library, int record, const char **problem)
{
    int ends[2];
    pid_t owner = getpid();
    if (pipe2(ends, O_CLOEXEC) != 0) {
        *problem = arena_printf(arena, "cannot make a pipe: %s", strerror(errno));
        return NULL;
    }
    /* Twice, so that the command never finds it among its children. */
    pid_t child = fork();
    if (child == 0 && fork() == 0)
        hold(arena, owner, library, record, ends[1]);
    if (child == 0)
        _exit(0);
    close(ends[1]);
    char *reply = arena_array(arena, REPLY_SIZE, 1);
    ssize_t size = read(ends[0], reply, REPLY_SIZE - 1);
    close(ends[0]);
    if (child > 0)
        waitpid(child, NULL, 0);
    if (size <= 0 || *reply != '/')
        *problem = size > 0 ? reply : "cannot start a process";
    else if (access(reply, R_OK) != 0)
        *problem = arena_printf(arena, "cannot open %s: %s", reply, strerror(errno));
    return *problem ? NULL : reply;
}
