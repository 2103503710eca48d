/* Keeps this library in the programs that a process runs, even after `env -i`. Where it cannot be
 * loaded it is left out, or the linker would complain on the program's standard error. */
#include "parts.h"

#include "../opencl/layer.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef int executor(const char *, char *const[], char *const[]);
typedef int spawner(pid_t *, const char *, const posix_spawn_file_actions_t *,
                    const posix_spawnattr_t *, char *const[], char *const[]);

static struct {
    executor *execve, *execvpe;
    int (*fexecve)(int, char *const[], char *const[]);
    spawner *posix_spawn, *posix_spawnp, *other_posix_spawn, *other_posix_spawnp;
    int *(*errno_location)(void);
    void *replaced; /* those that end in execve() or execvpe() */
    char ***environment;
} real;

struct launch {
    const char *name;
    bool searches; /* PATH */
    char *const *arguments;
    char *const *environment;
    const int *file; /* for fexecve(), where `name` leads to it */
    spawner *spawn;
    pid_t *child;
    const posix_spawn_file_actions_t *actions;
    const posix_spawnattr_t *attributes;
};

void find_environment(struct link_map *program)
{
    real.environment = dlsym(program, "environ");
}

static char **program_environment(void)
{
    return real.environment ? *real.environment : environ;
}

/* The index of the variable, or else of the list's end. */
static size_t place_of(char *const *environment, const char *start)
{
    size_t at = 0;
    while (environment && environment[at] &&
           (!start || strncmp(environment[at], start, strlen(start)) != 0))
        at++;
    return at;
}

static bool can_run(const char *path)
{
    struct stat file;
    return access(path, X_OK) == 0 && stat(path, &file) == 0 && S_ISREG(file.st_mode);
}

static bool find_program(const struct launch *launch, char path[PATH_MAX])
{
    char **environment = program_environment();
    const char *variable = environment ? environment[place_of(environment, "PATH=")] : NULL;
    const char *folder = variable ? variable + strlen("PATH=") : "/bin:/usr/bin";
    if (!launch->searches || strchr(launch->name, '/'))
        folder = "";
    for (;; folder++) {
        int length = (int)strcspn(folder, ":");
        snprintf(path, PATH_MAX, "%.*s%s%s", length, folder, length ? "/" : "", launch->name);
        if (can_run(path))
            return true;
        folder += length;
        if (!*folder)
            return false;
    }
}

static bool read_header(const char *path, ElfW(Ehdr) * header)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool is_elf = file >= 0 && read(file, header, sizeof *header) == sizeof *header &&
                  memcmp(header->e_ident, ELFMAG, SELFMAG) == 0;
    if (file >= 0)
        close(file);
    return is_elf;
}

/* Why the linker of that program could not load this library, or NULL. */
static const char *obstacle_in(const char *path)
{
    ElfW(Ehdr) ours;
    ElfW(Ehdr) its;
    if (access(layer.path, R_OK) != 0 || !read_header(layer.path, &ours))
        return "it runs as another user, or in a sandbox";
    bool is_foreign = read_header(path, &its) && (its.e_machine != ours.e_machine ||
                                                  its.e_ident[EI_CLASS] != ours.e_ident[EI_CLASS]);
    return is_foreign ? "it is built for another architecture" : NULL;
}

/* As the C library's function returns. */
static int run_in(const struct launch *launch, const char *path, char *const *environment)
{
    const char *audit = environment ? environment[place_of(environment, "LD_AUDIT=")] : NULL;
    bool has_library = audit && strstr(audit, layer.path);
    if (launch->spawn) {
        pid_t child = 0;
        int error = launch->spawn(&child, launch->name, launch->actions, launch->attributes,
                                  launch->arguments, environment);
        if (!error && launch->child)
            *launch->child = child;
        if (!error && path)
            notify(NOTICE_SPAWNED, child, has_library, path);
        return error;
    }
    if (path)
        notify(NOTICE_EXECUTES, 0, has_library, path);
    if (launch->file)
        real.fexecve(*launch->file, launch->arguments, environment);
    else
        (launch->searches ? real.execvpe : real.execve)(launch->name, launch->arguments,
                                                        environment);
    if (path)
        notify(NOTICE_EXECUTES, 0, 0, "");
    return -1;
}

static int run_amended(const struct launch *launch, const char *path, bool has_library)
{
    static const char name[] = "LD_AUDIT=";
    size_t count = place_of(launch->environment, NULL);
    size_t at = place_of(launch->environment, name);
    const char *others = at < count ? launch->environment[at] + strlen(name) : "";
    const char *ours = strstr(others, layer.path);
    if (!ours == !has_library)
        return run_in(launch, path, launch->environment);
    char audit[sizeof name + strlen(others) + 1 + strlen(layer.path)];
    char *environment[count + 2];
    for (size_t i = 0; i < count; i++)
        environment[i] = launch->environment[i];
    if (ours) {
        const char *after = ours + strlen(layer.path);
        int before = (int)(ours - others) - (ours > others && !*after);
        snprintf(audit, sizeof audit, "%s%.*s%s", name, before, others, after + !!*after);
    } else {
        snprintf(audit, sizeof audit, "%s%s%s%s", name, others, *others ? ":" : "", layer.path);
    }
    count += at == count;
    environment[at] = audit[strlen(name)] ? audit : environment[--count];
    environment[count] = NULL;
    return run_in(launch, path, environment);
}

static int run(const struct launch *launch)
{
    char path[PATH_MAX];
    if (!find_program(launch, path))
        return run_in(launch, NULL, launch->environment);
    const char *obstacle = obstacle_in(path);
    if (!obstacle || !is_choosing_devices())
        return run_amended(launch, path, !obstacle);
    const char *words[] = {"clinfo: cannot keep the choice of devices for ", path, ": ", obstacle,
                           "\n"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        (void)!write(STDERR_FILENO, words[i], strlen(words[i]));
    *real.errno_location() = EPERM;
    return launch->spawn ? EPERM : -1;
}

static int our_execve(const char *path, char *const arguments[], char *const environment[])
{
    return run(&(struct launch){.name = path, .arguments = arguments, .environment = environment});
}

static int our_execvpe(const char *name, char *const arguments[], char *const environment[])
{
    return run(&(struct launch){
        .name = name, .searches = true, .arguments = arguments, .environment = environment});
}

static int our_execv(const char *path, char *const arguments[])
{
    return our_execve(path, arguments, program_environment());
}

static int our_execvp(const char *name, char *const arguments[])
{
    return our_execvpe(name, arguments, program_environment());
}

static int our_fexecve(int file, char *const arguments[], char *const environment[])
{
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    return run(&(struct launch){
        .name = path, .file = &file, .arguments = arguments, .environment = environment});
}

#define SPAWNER(function, searches_path)                                                           \
    static int our_##function(                                                                     \
        pid_t *child, const char *name, const posix_spawn_file_actions_t *actions,                 \
        const posix_spawnattr_t *attributes, char *const arguments[], char *const environment[])   \
    {                                                                                              \
        return run(&(struct launch){name, searches_path, arguments, environment, NULL,             \
                                    real.function, child, actions, attributes});                   \
    }
SPAWNER(posix_spawn, false)
SPAWNER(posix_spawnp, true)
SPAWNER(other_posix_spawn, false)
SPAWNER(other_posix_spawnp, true)

const struct stand_in exec_stand_ins[] = {
    STAND_IN(execve),
    STAND_IN(execvpe),
    STAND_IN(fexecve),
    STAND_IN(posix_spawn),
    STAND_IN(posix_spawnp),
    {"posix_spawn", (void *)our_other_posix_spawn, (void **)&real.other_posix_spawn},
    {"posix_spawnp", (void *)our_other_posix_spawnp, (void **)&real.other_posix_spawnp},
    {"execv", (void *)our_execv, &real.replaced},
    {"execvp", (void *)our_execvp, &real.replaced},
    {"__errno_location", NULL, (void **)&real.errno_location},
    {0}};
