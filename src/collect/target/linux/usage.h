/* What one program was seen to load and to open. */
#ifndef CLINFO_TARGET_USAGE_H
#define CLINFO_TARGET_USAGE_H

#include "../../host/unix/unix.h"

#include "clinfo/program.h"

#include <sys/types.h>

struct attempt {
    const char *path;
    int error;
};

/* What one program was seen to do. */
struct usage {
    const char *program;
    struct elf_facts elf;
    enum opencl_use use;
    const char *loader;            /* NULL if it is built in */
    const char *vendors_directory; /* that its built-in loader read, or NULL */
    string_list libraries;         /* in order */
    size_t libraries_before_asking;
    LIST(struct attempt) attempts; /* at a loader */
    string_list lacking;           /* functions that it is linked to, and its loader lacks */
    string_list icd_files;         /* that its variable named, and that were there as it asked */
    string_list nodes;             /* that it held open */
    string_list launchers;         /* files that may have set its variables, the latest last */
    int failure;                   /* its wait status, unless it was interrupted */
    bool fork_failed;
};

/* usage.c */
/* Whether the program's RPATH or RUNPATH names the library's folder. */
bool is_on_own_path(struct arena *arena, const struct usage *usage, const char *library);
bool file_mentions(const char *path, const char *text);
/* Whether the wait status is that of a fault. */
bool is_a_crash(int status);

/* process.c */
string_list open_nodes(struct arena *arena, pid_t pid);
/* Sets the program, and its ELF facts. */
void read_program(struct arena *arena, pid_t pid, struct usage *usage);
string_list mapped_libraries(struct arena *arena, pid_t pid);
bool is_loader_name(const char *path);

#endif
