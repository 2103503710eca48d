/* Decides which of the lines that no dump takes were printed by a program, and in which run. Those
 * are the lines in a run, those that touch it, and the output of a later command. */
#ifndef CLINFO_PASTE_MESSAGES_H
#define CLINFO_PASTE_MESSAGES_H

#include "clinfo/pasted.h"

enum { MOST_WAITING = 256 };

enum message_break { BREAK_BLANK, BREAK_FENCE, BREAK_PROSE, BREAK_COMMAND, BREAK_CLINFO };

/* Starts as {.arena = ...}. */
struct messages {
    struct arena *arena;
    /* The latest lines since the last break, in a ring. They point into the text. */
    struct {
        const char *start;
        size_t length;
    } waiting[MOST_WAITING];
    size_t waiting_count;
    struct pasted *last_run; /* or NULL */
    bool follows_last_run;   /* the waiting lines are that run's, unless another starts */
    bool in_paragraph;       /* prose has led to them, with no blank line since */
    string_list unclaimed;   /* for a text with no dump */
};

void add_message(struct messages *messages, const char *start, size_t length);
/* For each line that the run takes. */
void claim_messages(struct messages *messages, struct pasted *run);
void break_messages(struct messages *messages, enum message_break kind);

#endif
