/* What a pasted dump shows besides the answers in it. */
#ifndef CLINFO_PASTED_H
#define CLINFO_PASTED_H

#include "clinfo/report.h"

enum text_form {
    FORM_HUMAN, /* the peer's and ours */
    FORM_RAW,
    FORM_LIST, /* -l */
    FORM_AMD,  /* AMD's own clinfo */
    FORM_JSON,
    TEXT_FORM_COUNT
};

/* A call that the text says has failed, on the way to a kernel. */
struct failed_call {
    const char *call; /* "" if the text does not say which */
    int code;
    int platform;
    int device;
    const char *log; /* the compiler's, or NULL */
};
typedef LIST(struct failed_call) failed_call_list;

struct pasted {
    enum text_form form;
    bool cut_at_start;
    bool cut_inside;
    bool cut_at_end;
    bool filtered;         /* by grep or the like, so that a cut says nothing of how clinfo ended */
    unsigned unread_lines; /* without blank lines, fences and prompts */
    unsigned first_unread_line; /* of those between two lines of the dump, or 0 */
    string_list other_lines;    /* what programs printed in and around the dump */
    failed_call_list failed_calls;
    const char *last_words; /* the line right after the dump that tells of a crash, or NULL */
    bool never_started;     /* there is no dump, only the failure of clinfo to print one */
};

/* Sets the report's source, and marks the values that no text gives exactly. */
void mark_as_text(struct report *report);

/* Such as "cut short at the end", or NULL. */
const char *pasted_cuts(struct arena *arena, const struct pasted *pasted);
/* A sentence on the crash that the report's text shows, or NULL. */
const char *pasted_death(struct arena *arena, const struct report *report);
/* Such as "clinfo's text: 1 platform, 2 devices; 3 lines not understood". */
const char *pasted_summary(struct arena *arena, const struct report *report);

#endif
