/* Files as sources of reports, and what is taken out of a report before it is shown. */
#ifndef CLINFO_CLI_SOURCE_H
#define CLINFO_CLI_SOURCE_H

#include "command.h"

/* The file that an argument names. That is FILE for FILE:LINE and FILE:MACHINE, unless a file has
 * the whole name. */
const char *input_file(struct arena *arena, const char *path);

/* Each run in the file, or the one that FILE:LINE picks, with all of its memory in `arena`. Says on
 * stderr what was read of pasted text. Empty after a complaint. */
dump_list read_dumps(struct command *command, struct arena *arena, const char *path,
                     unsigned skipped_parts);

/* With --redact, a copy in the report's own arena; else the report. Needs no look by the doctor. */
struct report *redact_if_asked(struct command *command, struct report *report);
/* For a text that is shown beside a report, such as the name of its file. */
const char *redact_text_if_asked(struct command *command, const char *text);

#endif
