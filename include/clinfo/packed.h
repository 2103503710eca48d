/* A saved report in few enough bytes for a post: each value once, with the devices that have it.
 * docs/report-format.md describes the form. */
#ifndef CLINFO_PACKED_H
#define CLINFO_PACKED_H

#include "clinfo/read.h"

#define PACKED_START "{\"clinfo_report\":"

struct packed {
    /* Short lines of JSON, with no character that Markdown, HTML or a quotation gives a meaning. */
    const char *text;
    string_list left_out; /* the keys that lost a value */
};

/* Packs a tree of JSON_SAVED, without its image formats. A value is left out if its JSON has many
 * more bytes than `longest`, but never a finding, a failure or a count of devices. */
struct packed pack_report(struct arena *arena, json_object *saved, size_t longest);

/* Each packed report in the text, but for repeats. If there is none, *problem says what is wrong
 * with a damaged one, or is NULL. */
dump_list read_packed(const struct reading *reading, const char *text, const char **problem);
/* The same, where an API has put the post in a string of JSON, or a site in HTML. */
dump_list read_escaped_packed(const struct reading *reading, const char *text,
                              const char **problem);

#endif
