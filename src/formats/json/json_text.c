/* From json-c's trees to the text that is printed. */
#include "streaming.h"

#include <json-c/printbuf.h>
#include <string.h>

enum { DRAIN_SIZE = 32 * 1024 };

static const char *laid_out(json_object *value)
{
    return must_have((char *)json_object_to_json_string_ext(
        value, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE));
}

/* json-c escapes the C0 controls only. The others can occur in strings alone. */
void add_without_controls(struct text *out, const char *json, size_t level)
{
    const char *plain = json;
    for (const char *at = plain; *at; at++) {
        const unsigned char *bytes = (const unsigned char *)at;
        size_t length = bytes[0] < 0x7F ? 0 : control_length(at);
        if (length) {
            text_add_n(out, plain, (size_t)(at - plain));
            text_addf(out, "\\u%04x",
                      length == 3 ? 0x2000 | (bytes[1] & 0x3F) << 6 | (bytes[2] & 0x3F)
                                  : bytes[length - 1]);
            plain = at + length;
        } else if (level && *at == '\n') {
            text_add_n(out, plain, (size_t)(at + 1 - plain));
            text_add_spaces(out, JSON_INDENT * level);
            plain = at + 1;
        }
    }
    text_add(out, plain);
}

void add_json_text(struct text *out, json_object *value, size_t level)
{
    add_without_controls(out, laid_out(value), level);
}

const char *json_finish(struct arena *arena, json_object *root)
{
    struct text text = {0};
    stream_json(&(struct stream){.sink.text = &text}, root);
    return text_finish(&text, arena);
}

struct deferred {
    const struct stream *stream;
    const void *item;
    size_t position;
};

static int write_deferred(json_object *json, struct printbuf *so_far, int level, int flags)
{
    const struct deferred *deferred = json_object_get_userdata(json);
    const struct stream *stream = deferred->stream;
    struct json_sink sink = stream->sink;
    (void)flags;
    /* json-c leaves no NUL after an indentation. */
    add_without_controls(sink.text, arena_copy_n(stream->arena, so_far->buf, (size_t)so_far->bpos),
                         0);
    printbuf_reset(so_far);
    stream->write(stream->context, deferred->item, deferred->position, sink.text, (size_t)level);
    if (sink.drain && sink.text->length >= DRAIN_SIZE)
        sink.drain(sink.context);
    return 0;
}

json_object *deferred_json(const struct stream *stream, const void *item, size_t position)
{
    struct deferred *deferred = arena_array(stream->arena, 1, sizeof *deferred);
    json_object *json = must_have(json_object_new_boolean(0));
    *deferred = (struct deferred){stream, item, position};
    json_object_set_serializer(json, write_deferred, deferred, NULL);
    return json;
}

void stream_json(const struct stream *stream, json_object *root)
{
    add_json_text(stream->sink.text, root, 0);
    text_add(stream->sink.text, "\n");
    json_object_put(root);
}
