/* Turns the bytes of a driver's answer into a typed value. The layouts are written out here
 * because old headers lack most of them. */
#include "session.h"

#include <string.h>

enum { NAME_SIZE = 64, TOPOLOGY_PCIE = 1, LONGEST_POINTED_STRING = 256 };

struct name_version {
    cl_uint version;
    char name[NAME_SIZE];
};

struct queue_family {
    cl_ulong properties;
    cl_ulong capabilities;
    cl_uint count;
    char name[NAME_SIZE];
};

struct value {
    struct arena *arena;
    LIST(uint64_t) numbers;
    string_list texts;
};

size_t wire_size(enum wire wire)
{
    static const size_t sizes[] = {[WIRE_TEXT] = 1,
                                   [WIRE_UINT] = sizeof(cl_uint),
                                   [WIRE_INT] = sizeof(cl_int),
                                   [WIRE_ULONG] = sizeof(cl_ulong),
                                   [WIRE_SIZE] = sizeof(size_t),
                                   [WIRE_UUID] = 16,
                                   [WIRE_LUID] = 8,
                                   [WIRE_NAME_VERSION] = sizeof(struct name_version),
                                   [WIRE_STRING_POINTER] = sizeof(char *),
                                   [WIRE_PCI] = 4 * sizeof(cl_uint),
                                   [WIRE_TOPOLOGY_AMD] = 6 * sizeof(cl_uint),
                                   [WIRE_QUEUE_FAMILY] = sizeof(struct queue_family),
                                   [WIRE_SIX_BOOLS] = 6 * sizeof(cl_bool)};
    return sizes[wire];
}

static void add_number(struct value *value, uint64_t number)
{
    LIST_ADD(value->arena, value->numbers, number);
}

static void add_text(struct value *value, const void *text, size_t longest)
{
    LIST_ADD(value->arena, value->texts, arena_copy_n(value->arena, text, strnlen(text, longest)));
}

static uint32_t word_at(const unsigned char *bytes, size_t index)
{
    uint32_t word;
    memcpy(&word, bytes + index * sizeof word, sizeof word);
    return word;
}

static void add_words(struct value *value, const unsigned char *bytes, size_t size)
{
    for (size_t i = 0; i < size / sizeof(uint32_t); i++)
        add_number(value, word_at(bytes, i));
}

static void add_topology(struct value *value, const unsigned char *bytes, size_t size)
{
    if (word_at(bytes, 0) == TOPOLOGY_PCIE) {
        add_number(value, 0); /* AMD's structure has no domain */
        for (size_t i = size - 3; i < size; i++)
            add_number(value, bytes[i]);
    } else if (word_at(bytes, 0)) {
        add_words(value, bytes, size);
    }
}

static void add_item(struct value *value, enum wire wire, const unsigned char *bytes, size_t size)
{
    union {
        uint64_t number;
        const char *string;
        struct name_version named;
        struct queue_family family;
    } item = {0};
    memcpy(&item, bytes, size);
    switch (wire) {
    case WIRE_UUID:
    case WIRE_LUID:
        for (size_t i = 0; i < size; i++)
            add_number(value, bytes[i]);
        break;
    case WIRE_NAME_VERSION:
        add_text(value, item.named.name, NAME_SIZE);
        add_number(value, item.named.version);
        break;
    case WIRE_STRING_POINTER:
        add_text(value, item.string ? item.string : "", LONGEST_POINTED_STRING);
        break;
    case WIRE_TOPOLOGY_AMD:
        add_topology(value, bytes, size);
        break;
    case WIRE_QUEUE_FAMILY:
        add_text(value, item.family.name, NAME_SIZE);
        add_number(value, item.family.count);
        add_number(value, item.family.properties);
        add_number(value, item.family.capabilities);
        break;
    case WIRE_SIX_BOOLS:
        item.number = 0;
        for (size_t i = 0; i < size / sizeof(cl_bool); i++)
            item.number |= (uint64_t)(word_at(bytes, i) != 0) << i;
        add_number(value, item.number);
        break;
    default:
        if (size == sizeof item.number)
            add_number(value, wire == WIRE_UINT ? (uint32_t)item.number : item.number);
        else
            add_words(value, bytes, size);
    }
}

struct answer decode(struct arena *arena, const struct prop *prop, const unsigned char *bytes,
                     size_t size, size_t item_size)
{
    struct value value = {.arena = arena};
    if (prop->wire == WIRE_TEXT)
        add_text(&value, bytes, size);
    else
        for (size_t at = 0; at + item_size <= size; at += item_size)
            add_item(&value, prop->wire, bytes + at, item_size);
    return (struct answer){.state = ANSWER_VALUE,
                           .numbers = value.numbers.items,
                           .count = (uint32_t)value.numbers.count,
                           .texts = value.texts.items,
                           .text_count = (uint32_t)value.texts.count};
}
