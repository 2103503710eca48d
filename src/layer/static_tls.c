#include "static_tls.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

/* Of glibc's spare 1664 bytes, this much may go before a driver would miss it. */
enum { SPARE_BYTES = 768, MARGIN = 4096 };

static const char setting[] = "GLIBC_TUNABLES=glibc.rtld.optional_static_tls=";

static char **arguments;
static size_t room = SPARE_BYTES;
static size_t needed;
static char *own_variable;
static bool has_started;

/* glibc reads every GLIBC_TUNABLES, and ours is the last variable. */
__attribute__((constructor)) static void read_room(int count, char **given, char **environment)
{
    (void)count;
    arguments = given;
    for (char **entry = environment; entry && *entry; entry++)
        if (!entry[1] && strncmp(*entry, setting, strlen(setting)) == 0) {
            room = strtoul(*entry + strlen(setting), NULL, 10);
            own_variable = *entry;
        }
}

static size_t tls_size(const struct link_map *map)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a library's header is at its base */
    const ElfW(Ehdr) *header = (const void *)map->l_addr;
    /* The program's own storage is counted in time. */
    if (!header || !*map->l_name || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
        return 0;
    const ElfW(Phdr) *segments = (const void *)((const char *)header + header->e_phoff);
    for (size_t i = 0; i < header->e_phnum; i++)
        if (segments[i].p_type == PT_TLS)
            return segments[i].p_memsz + segments[i].p_align;
    return 0;
}

static void execute_again(void)
{
    char program[PATH_MAX] = "";
    char variable[sizeof setting + 24];
    size_t count = 0;
    while (environ[count])
        count++;
    char *environment[count + 2];
    memcpy(environment, environ, count * sizeof *environ);
    snprintf(variable, sizeof variable, "%s%zu", setting, needed + MARGIN);
    environment[count] = variable;
    environment[count + 1] = NULL;
    if (readlink("/proc/self/exe", program, sizeof program - 1) > 0)
        execve(program, arguments, environment);
}

void make_room_for_tls(const struct link_map *map)
{
    if (has_started)
        return;
    needed += tls_size(map);
    /* Under `ld.so PROGRAM`, the arguments are no longer those of /proc/self/exe. */
    if (needed > room && getauxval(AT_BASE))
        execute_again();
}

void end_start_up(void)
{
    /* This keeps it from the program's children. Removing it would hide the auxiliary vector from
     * runtimes that look past the end of the list, as Go's does. */
    if (own_variable && !has_started)
        *own_variable = '_';
    has_started = true;
}
