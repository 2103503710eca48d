/* What the library does about the process that it is in, apart from its OpenCL calls. It sends the
 * notices of clinfo/notice.h, and stays with the programs that the process runs.
 *
 * The linker's and the C library's signatures have no place for a context, so each file here keeps
 * its state in one static structure. */
#ifndef CLINFO_LAYER_PROCESS_H
#define CLINFO_LAYER_PROCESS_H

#include <link.h>

/* Before all else, under LD_AUDIT. */
void process_started(void);
/* The linker is about to try this name or path. */
void process_searches(const char *name);
void process_lacks(const char *function);
void process_loaded(const struct link_map *library);
/* The address at which the program finds a function of its C library. */
void *process_function(const char *name, void *address, void *unused);
/* The program has been linked, and main() is next. */
void process_linked(struct link_map *program);

/* These two serve under musl too. */
/* Before a process's first call is passed on to `library`. */
void process_asks(const char *library);
/* After a call in which a driver may have opened a node. */
void process_was_answered(void);

#endif
