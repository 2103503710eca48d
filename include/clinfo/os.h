/* The one seam to the operating system. Each system has a folder in src/os/. Strings are UTF-8 on
 * Windows too, errors are errno values, and a `file` is a descriptor of the C library. */
#ifndef CLINFO_OS_H
#define CLINFO_OS_H

#include "clinfo/text.h"

#include <time.h>

/* ---- Start-up and the environment ---- */

enum { STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR };

/* The first call of main(). Makes the arguments UTF-8, and the three standard files open and
 * binary. False if it cannot. */
bool os_start(struct arena *arena, int *argc, char ***argv);

/* This process's variables, each as NAME=VALUE. On Unix they are not copies, so that wiping them
 * leaves none behind. */
string_list os_environment(struct arena *arena);
/* The value of a variable in such a list, or NULL. */
const char *variable_in(const string_list *environment, const char *name);
/* A copy of the list in which NAME=VALUE has been set, or NAME has been removed. */
string_list environment_with(struct arena *arena, const string_list *environment,
                             const char *change);
/* Makes the list this process's variables. It must stay allocated. */
void adopt_environment(const string_list *environment);

/* ---- Files ---- */

bool path_exists(const char *path);
/* Also true for a link to nothing. */
bool entry_exists(const char *path);
bool is_directory(const char *path);
bool same_file(const char *a, const char *b);
/* Whether `file` is open on that very file or pipe. Never so for a terminal or the null device. */
bool is_open_as(const char *path, int file);
const char *base_name(const char *path);
const char *directory_of(struct arena *arena, const char *path);
/* The path itself when it does not resolve. */
const char *real_path(struct arena *arena, const char *path);
/* Up to `limit` bytes of a regular file, with a NUL after them; NULL with errno set. */
char *read_regular_file(struct arena *arena, const char *path, size_t limit, size_t *size);
/* The first line of `directory`/`name`, trimmed, or NULL. */
const char *first_line(struct arena *arena, const char *directory, const char *name);
/* The matches of `pattern` after `prefix`, which is taken literally. */
string_list glob_in(struct arena *arena, const char *prefix, const char *pattern);
/* Whether this process could create or write in the directory. */
bool could_write_in(struct arena *arena, const char *directory);

/* Reads a file, or stdin for "-", until `limit` + 1 bytes. The caller frees the text. Returns
 * errno. */
int read_input(const char *path, size_t limit, struct text *out);
/* `out` is empty at first, and the caller frees it. Returns errno. */
int utf16_to_utf8(char *bytes, size_t size, bool big_endian, struct text *out);
/* For --save: makes or replaces the file behind any link, and keeps its mode, owner and hard links.
 * A failure leaves it as it was. A pipe, a device, and a file that this process was handed open, as
 * /dev/stdout names one, are written to where they stand. Returns errno. */
int write_output(struct arena *arena, const char *path, const char *text);
/* The open file that write_output() would write to where it stands, or -1. */
int output_descriptor(struct arena *arena, const char *path);
/* Where write_output() would write, whether or not a file is there yet. */
const char *behind_links(struct arena *arena, const char *path);
int write_all(int file, const char *bytes, size_t size);
/* Replaces the file all at once, or leaves it as it was. Returns errno. */
int write_atomically(struct arena *arena, const char *path, const char *bytes, size_t size,
                     unsigned mode);

/* The names in a directory, in the system's own order, without "." and "..". Returns errno. */
int list_directory(struct arena *arena, const char *path, string_list *names);
/* Creates or empties the file, and fills it. Returns errno. */
int write_file(const char *path, const char *bytes, size_t size);
/* What this user may still write on the directory's file system; 0 if that is not known. */
uint64_t free_bytes_in(const char *directory);

/* ---- Scratch directories ---- */

struct identity;
/* Where one might be made, the best place first. */
string_list temporary_directories(struct arena *arena, const string_list *environment);
/* A new, private one. NULL with errno set. */
const char *make_scratch_in(struct arena *arena, const char *parent);
/* Fills it with links to all that is in `original`, but for the files that are left out. Each
 * folder on the way to one of those is made anew. Returns errno. */
int mirror_in_scratch(struct arena *arena, const char *path, const char *original,
                      const string_list *left_out);
/* Gives it and the files in it to another user. Returns errno. */
int give_scratch(const char *path, const struct identity *owner);
/* Follows no link, and enters no other file system. */
void remove_scratch(const char *path);

/* ---- Libraries and memory ---- */

/* What this system calls the OpenCL loader, in the order to try. The last is NULL. */
extern const char *const loader_names[];

enum library_mode {
    LIBRARY_LAZY,
    LIBRARY_BOUND,     /* every symbol must resolve at once */
    LIBRARY_GLOBAL,    /* its symbols serve later libraries, as when a program links to it */
    LIBRARY_IF_LOADED, /* loads nothing */
};
/* NULL on failure, which library_error() then explains. */
void *library_open(const char *name, enum library_mode mode);
const char *library_error(struct arena *arena, const char *name);
void library_close(void *library);
void *library_symbol(void *library, const char *name);
/* What a program that links to the library would get: a preloaded library's symbol comes first. */
void *linked_symbol(void *library, const char *name);
/* The file that an open library, or the code or data at an address, was loaded from; or NULL. */
const char *library_path(struct arena *arena, void *library);
const char *library_at(struct arena *arena, const void *address);
bool address_is_mapped(const void *address);

/* At least `size` zeroed bytes apart from the heap, followed by a page that traps. */
void *guarded_memory(size_t size);
void guarded_memory_free(void *memory, size_t size);

/* ---- The terminal ---- */

struct terminal {
    bool present; /* the file is a terminal; if not, the rest is zero */
    size_t width; /* 0 if it does not say */
    bool colour;  /* it acts on ANSI colours, and NO_COLOR does not forbid them */
};
struct terminal terminal_of(int file, const string_list *environment);
/* One line of standard input without its ending, or NULL at the end of the input. */
const char *read_line(struct arena *arena);
/* From now on, what is written to standard output goes to standard error. Returns a file that leads
 * where standard output did. */
int divert_standard_output(void);

/* ---- Time ---- */

/* Of a clock that never steps. */
double monotonic_seconds(void);
void pause_for(double seconds);
/* Each is false for a time that the calendar cannot hold. */
bool local_time(time_t seconds, struct tm *out);
bool universal_time(time_t seconds, struct tm *out);

/* ---- Signals ---- */

/* Makes Ctrl-C and its like wait until release_signals(), where one that came ends this process.
 * Pairs may nest. */
struct held_signals *hold_signals(struct arena *arena);
bool signal_is_pending(void);
void release_signals(struct held_signals *held);

/* ---- Threads ---- */

/* That this process may use; at least 1. */
unsigned processor_count(void);
struct lock *lock_new(struct arena *arena);
void lock_take(struct lock *lock);
void lock_release(struct lock *lock);
/* NULL if the system refuses one. */
struct thread *thread_start(struct arena *arena, void (*run)(void *context), void *context);
void thread_join(struct thread *thread);

/* ---- Processes ---- */

struct identity {
    unsigned uid;
    unsigned gid;
    LIST(unsigned) groups; /* the supplementary ones */
};

#define NO_LIMIT UINT64_MAX
struct resource_limit {
    int resource; /* the system's RLIMIT_ number */
    uint64_t soft;
    uint64_t hard;
    const char *option; /* of ulimit */
};

/* {0} is as this process runs. */
struct circumstances {
    LIST(struct resource_limit) limits;
};

/* A child is this program again, with memory that it shares with its parent. It reads nothing, its
 * output goes to the parent, and neither it nor what it starts outlives child_end(). */
struct inheritance {
    void *memory;
    int channel; /* a pipe to the parent, or -1 */
};

enum launch_way { LAUNCH_EXECUTED, LAUNCH_FASTEST, LAUNCH_COPIED };

struct launch {
    string_list environment;
    const struct identity *identity; /* or NULL */
    struct circumstances circumstances;
    bool lifts_limits; /* soft limits are raised to the hard ones */
    bool has_channel;
    /* Where the system can copy a process, a copy runs this if `way` lets it or the program cannot
     * be executed. It must not return. */
    void (*stand_in)(struct inheritance inheritance);
    enum launch_way way;
};

struct child_ending {
    bool crashed;
    int code; /* the signal or exception if it crashed, or else its status */
};

enum { MOST_CHILDREN = 16 }; /* in one wait */
enum child_pipe { CHILD_OUTPUT, CHILD_CHANNEL, CHILD_PIPE_COUNT };

/* Makes the zeroed memory, and starts nothing. NULL with errno set. */
struct child *child_new(struct arena *arena, size_t memory_size, void **memory);
/* Returns errno. */
int child_start(struct child *child, const struct launch *launch);
/* Returns once one of them may have written or ended, or after `seconds`. */
void wait_for_children(struct child *const *children, size_t count, double seconds);
/* Never waits; 0 when there is nothing to read now. */
size_t child_read(struct child *child, enum child_pipe pipe, char *bytes, size_t size);
bool child_has_ended(struct child *child);
/* The processor time that it and what it started have used; negative if that is not known. */
double child_processor_seconds(const struct child *child);
struct child_ending child_end(struct child *child);
/* The errno with which it failed to take on its identity or circumstances, or 0. */
int child_setup_error(const struct child *child);
bool child_is_copy(const struct child *child);
/* Ends it if need be, and takes the memory away. */
void child_free(struct child *child);
/* If this process crashes, the zeroed `path` gets the library whose code did it, where that can be
 * told. A fault or an abort in the language's runtime counts for its caller. */
void note_crashes_in(char *path, size_t size);
/* Gives this process a session keyring of its own, where the system has them. Returns errno. */
int leave_keyring(void);
/* Ends this process before any library runs its exit code. */
_Noreturn void end_at_once(int status);
/* Whether this process was executed by child_start(). */
bool inherit_from_parent(int argc, char **argv, struct inheritance *inheritance);

#endif
