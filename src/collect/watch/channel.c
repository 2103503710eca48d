#include "channel.h"

#include "clinfo/os.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { METHOD = 'M', TOUCH = 'T', TOUCH_BY_A_CHILD = 'C', LIBRARY = 'L' };
enum { MOST_TOUCHES = 50000, MOST_LIBRARIES = 2000, LARGEST_ERRNO = 4095 };

struct record {
    char type;
    unsigned long long kind;
    unsigned long long error;
    unsigned long long request;
    const char *path;
};

static void send_record(int channel, struct record record)
{
    char bytes[LONGEST_PATH + 64];
    int length = snprintf(bytes, sizeof bytes, "%c%llx %llx %llx %s", record.type, record.kind,
                          record.error, record.request, record.path);
    if (length > 0 && (size_t)length < sizeof bytes)
        write_all(channel, bytes, (size_t)length + 1);
}

void send_method(int channel, enum watch_method method, int tracing_error)
{
    send_record(channel, (struct record){METHOD, method, (unsigned)tracing_error, 0, "/"});
}

void send_touch(int channel, const struct touch *touch)
{
    send_record(channel, (struct record){touch->by_a_child ? TOUCH_BY_A_CHILD : TOUCH, touch->kind,
                                         (unsigned)touch->error, touch->request, touch->path});
}

void send_library(int channel, const char *path)
{
    send_record(channel, (struct record){.type = LIBRARY, .path = path});
}

static bool parse_record(const char *text, struct record *record)
{
    record->type = *text++;
    unsigned long long *numbers[] = {&record->kind, &record->error, &record->request};
    for (size_t i = 0; record->type && i < COUNT_OF(numbers); i++) {
        char *end;
        *numbers[i] = strtoull(text, &end, 16);
        if (*end != ' ')
            return false;
        text = end + 1;
    }
    record->path = text;
    return record->type && *text == '/' && strlen(text) <= LONGEST_PATH &&
           record->error <= LARGEST_ERRNO;
}

static void store_record(struct arena *arena, struct watching *watching, struct record record)
{
    if (record.type == METHOD && !watching->method && record.kind <= WATCH_SYSTEM_CALLS) {
        watching->method = (enum watch_method)record.kind;
        watching->tracing_error = (int)record.error;
    } else if (record.type == LIBRARY && watching->libraries.count < MOST_LIBRARIES) {
        if (!list_has(&watching->libraries, record.path))
            LIST_ADD(arena, watching->libraries, arena_copy(arena, record.path));
    } else if ((record.type == TOUCH || record.type == TOUCH_BY_A_CHILD) &&
               record.kind < TOUCH_KIND_COUNT && watching->touches.count < MOST_TOUCHES) {
        LIST_ADD(arena, watching->touches,
                 (struct touch){.kind = (enum touch_kind)record.kind,
                                .path = arena_copy(arena, record.path),
                                .error = (int)record.error,
                                .request = record.request,
                                .by_a_child = record.type == TOUCH_BY_A_CHILD});
    }
}

struct watching read_watching(struct arena *arena, const char *bytes, size_t size)
{
    struct watching watching = {0};
    for (const char *end; size && (end = memchr(bytes, 0, size)); bytes = end + 1) {
        struct record record;
        if (parse_record(bytes, &record))
            store_record(arena, &watching, record);
        size -= (size_t)(end + 1 - bytes);
    }
    return watching;
}
