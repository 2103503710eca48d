/* Values as plain text: the form that --raw, --get, JSON strings and conditions share. */
#include "clinfo/request.h"

#include <inttypes.h>
#include <string.h>

static const char white_space[] = " \t\r\n";

char *single_spaced(struct arena *arena, const char *text)
{
    char *copy = arena_array(arena, strlen(text) + 1, 1);
    char *end = copy;
    while (*(text += strspn(text, white_space))) {
        size_t length = strcspn(text, white_space);
        if (end > copy)
            *end++ = ' ';
        memcpy(end, text, length);
        end += length;
        text += length;
    }
    return copy;
}

bool same_but_for_spaces(const char *a, const char *b)
{
    for (;;) {
        a += strspn(a, white_space);
        b += strspn(b, white_space);
        size_t length = strcspn(a, white_space);
        if (length != strcspn(b, white_space) || memcmp(a, b, length) != 0)
            return false;
        if (!length)
            return true;
        a += length;
        b += length;
    }
}

static const char *hex_text(struct arena *arena, uint64_t number)
{
    return arena_printf(arena, "%#" PRIx64, number);
}

static const char *worded(const struct name *name, enum wording wording)
{
    return wording == WORDS ? name->words : name->symbol;
}

string_list bit_names(struct arena *arena, const struct names *names, uint64_t bits,
                      enum wording wording)
{
    string_list list = {0};
    for (const struct name *name = names->list; name->symbol; name++) {
        if (!(bits & name->value))
            continue;
        LIST_ADD(arena, list, worded(name, wording));
        bits &= ~name->value;
    }
    if (bits & ~names->unlisted)
        LIST_ADD(arena, list, hex_text(arena, bits & ~names->unlisted));
    return list;
}

const char *enum_name(struct arena *arena, const struct names *names, uint64_t value,
                      enum wording wording)
{
    const struct name *name = name_of_value(names, value);
    if (name)
        return worded(name, wording);
    const char *hex = hex_text(arena, value);
    return names->unknown ? arena_printf(arena, "%s (%s)", names->unknown, hex) : hex;
}

const char *version_text(struct arena *arena, uint64_t version)
{
    unsigned packed = (unsigned)version;
    return arena_printf(arena, "%u.%u.%u", packed >> 22, (packed >> 12) & 0x3FF, packed & 0xFFF);
}

const char *size_text(struct arena *arena, double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    for (; bytes > 1024 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1024;
    return arena_printf(arena, "%.4g%s", bytes, units[unit]);
}

const char *pci_text(struct arena *arena, const uint64_t address[4])
{
    return arena_printf(arena, "%04" PRIx64 ":%02" PRIx64 ":%02" PRIx64 ".%" PRIu64, address[0],
                        address[1], address[2], address[3]);
}

static uint64_t number_even_if_forced(const struct object *object, enum prop_id id)
{
    const struct answer *answer = answer_of(object, id);
    return answer->count ? answer->numbers[0] : 0;
}

void nvidia_pci_address(const struct object *device, uint64_t address[4])
{
    uint64_t slot = number_even_if_forced(device, P_CL_DEVICE_PCI_SLOT_ID_NV);
    address[0] = number_even_if_forced(device, P_CL_DEVICE_PCI_DOMAIN_ID_NV);
    address[1] = number_even_if_forced(device, P_CL_DEVICE_PCI_BUS_ID_NV);
    /* NVIDIA's older drivers pack the device and the function into the slot. Newer ones give the
     * device alone, which shows when the KHR query has the same number. */
    const struct answer *khr = value_of(device, P_CL_DEVICE_PCI_BUS_INFO_KHR);
    bool plain = khr && khr->count == 4 && khr->numbers[2] == slot;
    address[2] = plain ? slot : slot >> 3;
    address[3] = plain ? khr->numbers[3] : slot & 7;
}

bool pci_address(const struct object *device, uint64_t address[4])
{
    const struct answer *answer = value_of(device, P_CL_DEVICE_PCI_BUS_INFO_KHR);
    if (!answer)
        answer = value_of(device, P_CL_DEVICE_TOPOLOGY_AMD);
    if (answer && answer->count == 4) {
        for (size_t i = 0; i < 4; i++)
            address[i] = answer->numbers[i];
        return true;
    }
    nvidia_pci_address(device, address);
    return value_of(device, P_CL_DEVICE_PCI_BUS_ID_NV) &&
           value_of(device, P_CL_DEVICE_PCI_SLOT_ID_NV);
}

static const char *topology_text(struct arena *arena, const struct answer *answer)
{
    if (answer->count != 6)
        return answer->count ? arena_printf(arena, "PCI-E, %s", pci_text(arena, answer->numbers))
                             : "";
    struct text text = {0};
    text_addf(&text, "<unknown (%" PRIu64 "):", answer->numbers[0]);
    for (size_t i = 1; i < answer->count; i++)
        text_addf(&text, " %" PRIu64, answer->numbers[i]);
    text_add(&text, ">");
    return text_finish(&text, arena);
}

static const char *identifier_text(struct arena *arena, const struct answer *answer)
{
    /* The bytes that a dash goes before. */
    unsigned dashes = answer->count == 16 ? 1U << 4 | 1U << 6 | 1U << 8 | 1U << 10 : 1U << 2;
    struct text text = {0};
    for (size_t i = 0; i < answer->count; i++)
        text_addf(&text, "%s%02x", dashes >> i & 1 ? "-" : "", (unsigned char)answer->numbers[i]);
    return text_finish(&text, arena);
}

static string_list interop_groups(struct arena *arena, const struct prop *prop,
                                  const struct answer *answer, enum wording wording)
{
    string_list groups = {0};
    struct text group = {0};
    for (size_t i = 0; i <= answer->count; i++) {
        if (i < answer->count && answer->numbers[i]) {
            text_separate(&group, " ");
            text_add(&group, enum_name(arena, prop->names, answer->numbers[i], wording));
        } else if (group.length) {
            LIST_ADD(arena, groups, text_finish(&group, arena));
        }
    }
    return groups;
}

static const char *bits_text(struct arena *arena, const struct names *names, uint64_t bits,
                             enum wording wording)
{
    string_list list = bit_names(arena, names, bits, wording);
    return joined(arena, &list, wording == WORDS ? ", " : " | ");
}

static const char *decimal_text(struct arena *arena, const struct prop *prop, uint64_t number)
{
    if (prop->wire == WIRE_INT)
        return arena_printf(arena, "%d", (int)(int32_t)number);
    char *digit = (char *)arena_array(arena, sizeof "18446744073709551615", 1) + 20;
    do {
        *--digit = (char)('0' + number % 10);
    } while (number /= 10);
    return digit;
}

static const char *item_text(struct arena *arena, const struct prop *prop,
                             const struct answer *answer, size_t index, enum wording wording)
{
    const uint64_t *number = &answer->numbers[index];
    switch (prop->format) {
    case FORMAT_BOOL:
        return *number ? "CL_TRUE" : "CL_FALSE";
    case FORMAT_HEX:
    case FORMAT_VERSION:
    case FORMAT_HANDLE:
    case FORMAT_HANDLES:
        return hex_text(arena, *number);
    case FORMAT_PARTITION:
        return index ? decimal_text(arena, prop, *number)
                     : enum_name(arena, prop->names, *number, wording);
    case FORMAT_ENUM:
    case FORMAT_ENUMS:
        return enum_name(arena, prop->names, *number, wording);
    case FORMAT_BIT_SETS:
        return arena_printf(arena, "(%s)", bits_text(arena, prop->names, *number, wording));
    case FORMAT_NAME_VERSIONS:
        return arena_printf(arena, "%s:%#" PRIx64, answer->texts[index], *number);
    case FORMAT_QUEUE_FAMILIES:
        number = &answer->numbers[3 * index];
        return arena_printf(arena, "%s:%" PRIu64 ":%s:%s", answer->texts[index], number[0],
                            bits_text(arena, &family_property_names, number[1], wording),
                            bits_text(arena, &family_capability_names, number[2], wording));
    default:
        return decimal_text(arena, prop, *number);
    }
}

string_list value_items(struct arena *arena, const struct object *object, enum prop_id id,
                        enum wording wording)
{
    const struct prop *prop = &props[id];
    const struct answer *answer = answer_of(object, id);
    string_list items = {0};
    switch (prop->format) {
    case FORMAT_BITS:
    case FORMAT_BIT_TABLE:
        return bit_names(arena, prop->names, answer->numbers[0], wording);
    case FORMAT_INTEROPS:
        return interop_groups(arena, prop, answer, wording);
    case FORMAT_UUID:
    case FORMAT_LUID:
        LIST_ADD(arena, items, identifier_text(arena, answer));
        return items;
    case FORMAT_PCI:
        LIST_ADD(arena, items, topology_text(arena, answer));
        return items;
    case FORMAT_TEXT:
    case FORMAT_WORDS:
        if (prop->flags & PROP_WORD_LIST)
            return split(arena, answer->texts[0], " \t\r\n;");
        for (size_t i = 0; i < answer->text_count; i++)
            LIST_ADD(arena, items, answer->texts[i]);
        return items;
    default:
        for (size_t i = 0; i < (answer->text_count ? answer->text_count : answer->count); i++)
            LIST_ADD(arena, items, item_text(arena, prop, answer, i, wording));
        return items;
    }
}

const char *failed_text(struct arena *arena, const char *query, const struct answer *answer)
{
    if (answer->state == ANSWER_ERROR)
        return arena_printf(arena, "<%s: %s : error %d>", query, opencl_error_name(answer->error),
                            (int)answer->error);
    return arena_printf(arena, "<%s: %s>", query, answer_state_names[answer->state]);
}

const char *raw_text(struct arena *arena, const struct object *object, enum prop_id id)
{
    const struct prop *prop = &props[id];
    const struct answer *answer = answer_of(object, id);
    if (answer->state != ANSWER_VALUE)
        return failed_text(arena, prop->name, answer);
    if (prop->format == FORMAT_TEXT)
        return answer->texts[0];
    string_list items = value_items(arena, object, id, SYMBOLS);
    if (prop->format == FORMAT_HANDLES && items.count)
        return arena_printf(arena, "[ %s ]", joined(arena, &items, ", "));
    bool named = prop->names && prop->format != FORMAT_PARTITION && prop->format != FORMAT_BIT_SETS;
    return items.count == 1 ? items.items[0] : joined(arena, &items, named ? " | " : " ");
}

const char *device_title(struct arena *arena, const struct platform *platform,
                         const struct device *device)
{
    return arena_printf(arena, "%d:%d %s", platform->number, device->number,
                        text_of(&device->object, P_CL_DEVICE_NAME, "(no name)"));
}
