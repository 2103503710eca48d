/* The dumps that a text has yielded so far, and the lines around them. */
#ifndef CLINFO_PASTE_FOUND_H
#define CLINFO_PASTE_FOUND_H

#include "clinfo/read.h"
#include "dump.h"
#include "messages.h"

struct runs_found {
    struct arena *arena;
    struct arena *scratch;
    LIST(struct open_dump *) dumps;
    size_t *room;        /* for platforms and devices; 0 once a limit is passed */
    size_t lines_seen;   /* without blank lines, fences and prompts */
    size_t first_unread; /* of the latest lines that were not understood */
    struct messages messages;
    /* Of a clinfo that printed no dump. */
    const char *last_words;
    const char *linker_error;
};

/* NULL at the limit. */
struct open_dump *add_dump(struct runs_found *found, enum text_form form, size_t line);
void add_json_dump(struct runs_found *found, struct report *report, size_t line,
                   const string_list *messages);
/* Leaves out what is only a quotation. */
dump_list finish_runs(struct runs_found *found);
/* For a text with no dump: a run that holds only its messages. */
dump_list failed_start(struct runs_found *found);

#endif
