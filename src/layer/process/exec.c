/* Keeps this library in the programs that a process runs, even after `env -i`. Where it cannot be
 * loaded it is left out, or the linker would complain on the program's standard error. */
#include "parts.h"

#include "../opencl/layer.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdarg.h>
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
    int (*system)(const char *);
    FILE *(*popen)(const char *, const char *);
    int (*setenv)(const char *, const char *, int);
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

static const char audit_name[] = "LD_AUDIT=";

/* The value of that variable. */
static const char *audit_list(char *const *environment)
{
    const char *entry = environment ? environment[place_of(environment, audit_name)] : NULL;
    return entry ? entry + strlen(audit_name) : "";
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
    bool has_library = strstr(audit_list(environment), layer.path);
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

static size_t amended_size(const char *list)
{
    return sizeof audit_name + strlen(list) + 1 + strlen(layer.path);
}

/* Writes the variable with this library taken out of the list, or else put into it. */
static void amend(const char *list, char *entry)
{
    const char *ours = strstr(list, layer.path);
    if (ours) {
        const char *after = ours + strlen(layer.path);
        int before = (int)(ours - list) - (ours > list && !*after);
        snprintf(entry, amended_size(list), "%s%.*s%s", audit_name, before, list, after + !!*after);
    } else {
        snprintf(entry, amended_size(list), "%s%s%s%s", audit_name, list, *list ? ":" : "",
                 layer.path);
    }
}

static int run_amended(const struct launch *launch, const char *path, bool has_library)
{
    size_t count = place_of(launch->environment, NULL);
    size_t at = place_of(launch->environment, audit_name);
    const char *list = audit_list(launch->environment);
    if (!strstr(list, layer.path) == !has_library)
        return run_in(launch, path, launch->environment);
    char audit[amended_size(list)];
    char *environment[count + 2];
    for (size_t i = 0; i < count; i++)
        environment[i] = launch->environment[i];
    amend(list, audit);
    count += at == count;
    environment[at] = audit[strlen(audit_name)] ? audit : environment[--count];
    environment[count] = NULL;
    return run_in(launch, path, environment);
}

static void refuse(const char *path, const char *obstacle)
{
    const char *words[] = {"clinfo: cannot keep the choice of devices for ", path, ": ", obstacle,
                           "\n"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        (void)!write(STDERR_FILENO, words[i], strlen(words[i]));
    *real.errno_location() = EPERM;
}

static int run(const struct launch *launch)
{
    char path[PATH_MAX];
    if (!find_program(launch, path))
        return run_in(launch, NULL, launch->environment);
    const char *obstacle = obstacle_in(path);
    if (!obstacle || !is_choosing_devices())
        return run_amended(launch, path, !obstacle);
    refuse(path, obstacle);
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

/* execl() and its like. An environment may follow the NULL that ends the arguments. */
static int run_listed(const char *name, bool searches, bool has_environment, const char *first,
                      va_list rest)
{
    va_list counting;
    size_t count = 1;
    va_copy(counting, rest);
    for (const char *word = first; word; word = va_arg(counting, const char *))
        count++;
    va_end(counting);
    char *arguments[count];
    for (size_t i = 0; i < count; i++)
        arguments[i] = i ? va_arg(rest, char *) : (char *)first;
    char **environment = has_environment ? va_arg(rest, char **) : program_environment();
    return run(&(struct launch){name, searches, arguments, .environment = environment});
}

#define LISTER(function, searches_path, has_environment)                                           \
    static int our_##function(const char *name, const char *first, ...)                            \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, first);                                                                     \
        int result = run_listed(name, searches_path, has_environment, first, rest);                \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }
LISTER(execl, false, false)
LISTER(execlp, true, false)
LISTER(execle, false, true)

/* system() and popen() take the program's own environment, so that is what must change. */
static bool prepare_for_shell(void)
{
    static const char shell[] = "/bin/sh";
    const char *obstacle = obstacle_in(shell);
    const char *list = audit_list(program_environment());
    if (obstacle && is_choosing_devices()) {
        refuse(shell, obstacle);
        return false;
    }
    if (!strstr(list, layer.path) == !obstacle) {
        char audit[amended_size(list)];
        amend(list, audit);
        real.setenv("LD_AUDIT", audit + strlen(audit_name), 1);
    }
    return true;
}

static int our_system(const char *command)
{
    return prepare_for_shell() ? real.system(command) : -1;
}

static FILE *our_popen(const char *command, const char *mode)
{
    return prepare_for_shell() ? real.popen(command, mode) : NULL;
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
    {"execl", (void *)our_execl, &real.replaced},
    {"execlp", (void *)our_execlp, &real.replaced},
    {"execle", (void *)our_execle, &real.replaced},
    STAND_IN(system),
    STAND_IN(popen),
    {"setenv", NULL, (void **)&real.setenv},
    {"__errno_location", NULL, (void **)&real.errno_location},
    {0}};
