/* The parts of parsing conditions. Each file uses only those above it here, and parse.c uses them
 * all. Unless a comment says otherwise, a text that is returned is what is wrong, or NULL. */
#ifndef CLINFO_CHECK_PARSE_H
#define CLINFO_CHECK_PARSE_H

#include "clinfo/check.h"

#define BLANKS " \t\r\n"
#define OPERATOR_CHARACTERS "=!<>~"

static inline bool is_negative(enum operator_kind op)
{
    return op == OP_UNEQUAL || op == OP_LACKS;
}

/* extensions.c */
/* Whether it has the form of an extension's name, or of an OpenCL C feature's. */
bool is_extension_name(const char *name);
/* The known name that `typed` is a near miss of; NULL if it is known, or near to none. With
 * `as_part`, a part of a known name is no miss. */
const char *extension_meant(struct arena *arena, const char *typed, bool as_part);

/* versions.c */
/* Whether it asks for a least, or an exact, version of OpenCL C by the query that gives just one.
 */
bool asks_for_language_version(const struct term *term);
bool lists_versions(enum prop_id id);
const char *parse_version(struct arena *arena, struct term *term);
/* For a property that lists_versions(): VERSION, NAME:VERSION or NAME. */
const char *parse_listed_version(struct arena *arena, struct term *term);
struct listed_version {
    const char *name;
    const char *version; /* dotted */
};
typedef LIST(struct listed_version) listed_versions;
/* Those of the items that have this name, or all for NULL. */
listed_versions versions_listed(struct arena *arena, const struct object *object, enum prop_id id,
                                const char *name);

/* values.c */
const char *parse_value(struct arena *arena, struct term *term);
const char *parse_boolean(struct arena *arena, const char *text, bool *truth);

/* results.c */
/* Makes the term one about the result that has this name, if any has. */
bool name_result(struct arena *arena, const char *name, struct term *term);
/* With no text, the name stood bare. */
const char *parse_result_value(struct arena *arena, const char *name, struct term *term);
void offer_result_names(struct arena *arena, struct nearest *nearest);

/* names.c */
/* What to say of a name that is neither a property's nor a result's. */
const char *unknown_name(struct arena *arena, const char *name, bool bare);

/* extent.c: where a value ends. */
size_t name_length(const char *text);
/* The length of a word or sign at `at`, such as && or "or", that joins conditions elsewhere; or 0.
 * `start` is where the text begins. */
size_t joiner_length(const char *start, const char *at);
/* Whether a condition starts here, after any blanks, and is not just more words of a value. */
bool starts_condition(struct arena *arena, const char *text);
/* Sets the term's text from the value at *at, and moves *at past it: to a comma, a bar, the end, or
 * something that cannot be a part of the value. */
const char *read_value(struct arena *arena, const char **at, struct term *term);

/* negation.c */
/* Refuses a term under !, != or !~ that may be mistyped, as every device would then pass. */
const char *check_negation(struct arena *arena, const char *name, struct term *term);

#endif
