/* Writes a document while its devices are being made, so that no tree holds them all. */
#ifndef CLINFO_FORMATS_STREAMING_H
#define CLINFO_FORMATS_STREAMING_H

#include "clinfo/report_json.h"

enum { JSON_INDENT = 2 };

/* Adds the value's JSON as json_finish() lays it out `level` deep, without a last newline. */
void add_json_text(struct text *out, json_object *value, size_t level);
/* Adds JSON with an escape for each character that a terminal would act on. */
void add_without_controls(struct text *out, const char *json, size_t level);

typedef void deferred_writer(void *context, const void *item, size_t position, struct text *out,
                             size_t level);

struct stream {
    struct json_sink sink;
    struct arena *arena;
    deferred_writer *write;
    void *context;
};

/* Stands in a tree for what stream->write adds when its turn comes. */
json_object *deferred_json(const struct stream *stream, const void *item, size_t position);
/* Frees the tree. */
void stream_json(const struct stream *stream, json_object *root);

#endif
