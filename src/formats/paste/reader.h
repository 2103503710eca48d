/* Goes through one machine's text line by line, and gives each line to the dump that it is of. */
#ifndef CLINFO_PASTE_READER_H
#define CLINFO_PASTE_READER_H

#include "clinfo/read.h"
#include "machines.h"

/* The text has no markup, and is changed. `room` is for platforms and devices; it is 0 once a limit
 * is passed. A machine with a name is a run even if it printed no dump. */
dump_list runs_in_text(const struct reading *reading, const label_index *labels, char *text,
                       const struct machine_text *machine, size_t *room, const char **problem);

#endif
