#include "parts.h"

#include "../opencl/layer.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <unistd.h>

static struct {
    DIR *(*opendir)(const char *);
    int (*open)(const char *, int, ...);
    int (*open64)(const char *, int, ...);
} real;

void process_started(void)
{
    notify(NOTICE_STARTED, 0, 0, "");
}

void process_searches(const char *name)
{
    if (!strstr(name, "libOpenCL"))
        return;
    overhear_more();
    if (strchr(name, '/'))
        notify(NOTICE_SEEKS, 0, access(name, R_OK) == 0 ? 0 : errno, name);
}

void process_lacks(const char *function)
{
    notify(NOTICE_LACKS, 0, 0, function);
}

void process_loaded(const struct link_map *library)
{
    if (strchr(library->l_name, '/'))
        notify(NOTICE_LOADED, 0, 0, library->l_name);
}

/* That is all that shows of a loader that is built into the program. */
static DIR *our_opendir(const char *path)
{
    if (!layer.process && strstr(path, "vendors"))
        notify(NOTICE_READS_FOLDER, 0, 0, path);
    return real.opendir(path);
}

/* A file that a shell reads may be one that it sources, and that sets a variable. */
#define OPENER(function)                                                                           \
    static int our_##function(const char *path, int flags, ...)                                    \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, flags);                                                                     \
        int file = real.function(path, flags, va_arg(rest, unsigned));                             \
        va_end(rest);                                                                              \
        if (file >= 0 && (flags & O_ACCMODE) == O_RDONLY)                                          \
            notify(NOTICE_READS_SCRIPT, 0, 0, path);                                               \
        return file;                                                                               \
    }
OPENER(open)
OPENER(open64)

static bool is_a_shell(void)
{
    size_t length = strlen(program_invocation_short_name);
    return length >= 2 && length <= 4 &&
           strcmp(program_invocation_short_name + length - 2, "sh") == 0;
}

/* Two versions of a function may each have an entry. */
static void *choose_from(const struct stand_in *list, const char *name, void *address)
{
    const struct stand_in *chosen = NULL;
    for (; list->name; list++)
        if (*list->name == *name && strcmp(list->name, name) == 0 &&
            (!chosen || (*chosen->real && *chosen->real != address)))
            chosen = list;
    if (chosen && !*chosen->real)
        *chosen->real = address;
    return chosen && chosen->ours ? chosen->ours : address;
}

void *process_function(const char *name, void *address, void *unused)
{
    static const struct stand_in own[] = {STAND_IN(opendir), {0}};
    static const struct stand_in shells[] = {STAND_IN(open), STAND_IN(open64), {0}};
    const struct stand_in *const lists[] = {exec_stand_ins, wait_stand_ins, output_stand_ins,
                                            sandbox_stand_ins, own};
    (void)unused;
    for (size_t i = 0; i < (layer.records ? COUNT_OF(lists) : 1); i++)
        address = choose_from(lists[i], name, address);
    return layer.records && *name == 'o' && is_a_shell() ? choose_from(shells, name, address)
                                                         : address;
}

void process_linked(struct link_map *program)
{
    find_environment(program);
    if (layer.records)
        overhear_streams(program);
}
