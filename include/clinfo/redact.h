/* Keeps what is known to be safe to publish, and puts placeholders for the rest. */
#ifndef CLINFO_REDACT_H
#define CLINFO_REDACT_H

#include "clinfo/report.h"

struct json_object;

/* One serves a whole run, so that equal texts get equal placeholders in all its reports. */
struct redactor {
    /* Of the machine that runs this. Each may be NULL. */
    const char *user;
    const char *home;
    const char *hostname;
    const char *root;
    /* These start as NULL, and map a text to its placeholder's number. */
    struct json_object *hidden_texts;
    struct json_object *hidden_files;
};
void redactor_free(struct redactor *redactor);

/* A copy, in the report's arena. Its findings are redacted as any message is, so the caller does
 * better to derive them again from its facts. */
struct report *report_redacted(struct redactor *redactor, const struct report *report);
/* For a name that the user gave: a file's, a command's or an account's. */
const char *file_name_redacted(struct redactor *redactor, struct arena *arena, const char *name);
/* For a sentence of ours, in which such names are redacted already. */
const char *sentence_redacted(struct redactor *redactor, struct arena *arena, const char *sentence);

#endif
