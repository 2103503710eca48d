/* Reads a printed value by its row's format. It is strict: a text that is not wholly a value of
 * that format, such as a rounded size, is no value at all. */
#include "values.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool grow_integer(struct growing *value, const struct prop *prop, const char **at)
{
    uint64_t number = 0;
    bool negative = prop->wire == WIRE_INT && take(at, "-");
    /* The peer leaves stale memory in the upper half of some 32-bit values. */
    bool narrow = prop->wire == WIRE_INT || prop->wire == WIRE_UINT;
    if (!take_number(at, &number))
        return false;
    number = negative ? 0 - number : number;
    return grow_number(value, narrow ? (uint32_t)number : number);
}

/* What is in brackets after a number is that number again, rounded or in other units. */
static bool grow_scalar(struct growing *value, const struct prop *prop, const char **at)
{
    const char *unit = prop->format == FORMAT_ALIGNMENT_BITS ? "bits"
                       : prop->format == FORMAT_TIMESTAMP    ? "ns"
                                                             : prop->unit;
    if (!grow_integer(value, prop, at))
        return false;
    /* The peer's 2.x releases give the pitch alignment in bytes, where they mean pixels. */
    if (unit && !take(at, unit + strspn(unit, " ")) && strcmp(unit, " pixels") == 0)
        take(at, "bytes");
    take_brackets(at);
    return true;
}

/* AMD's clinfo writes "1002h", and on Windows a handle with no 0x. */
static bool grow_hex(struct growing *value, const struct prop *prop, enum text_form form,
                     const char **at)
{
    uint64_t number = 0;
    if (form != FORM_AMD || (prop->format == FORMAT_HEX && !strchr(*at, 'h')))
        return grow_integer(value, prop, at);
    bool read = take_digits(at, 16, &number) && grow_number(value, number);
    take(at, "h");
    return read;
}

static bool grow_bool(struct growing *value, const char **at)
{
    static const char *const words[] = {"No", "Yes", "CL_FALSE", "CL_TRUE",
                                        "0",  "1",   "Big",      "Little"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (take(at, words[i]))
            return grow_number(value, i % 2);
    return false;
}

static bool grow_bit_ranges(struct growing *value, const char **at)
{
    uint64_t bits = 0;
    for (uint64_t first = 0, last = 0; take_number(at, &first); take(at, ",")) {
        last = first;
        if ((take(at, "-") && !take_number(at, &last)) || last > 63)
            return false;
        while (first <= last)
            bits |= UINT64_C(1) << first++;
    }
    return grow_number(value, bits);
}

static bool grow_bits(struct growing *value, const struct names *names, const char **at)
{
    uint64_t bits = 0;
    return take_bits(at, names, &bits) && grow_number(value, bits);
}

static bool grow_identifier(struct growing *value, const char **at)
{
    for (; isxdigit((unsigned char)(*at)[0]) && isxdigit((unsigned char)(*at)[1]); take(at, "-")) {
        if (!grow_number(value, strtoul((const char[]){(*at)[0], (*at)[1], '\0'}, NULL, 16)))
            return false;
        *at += 2;
    }
    return true;
}

static bool grow_topology(struct growing *value, const char **at)
{
    bool has_domain = false;
    if (!take(at, "<unknown ("))
        return at_end(*at) || grow_pci_address(value, at, &has_domain);
    for (uint64_t word = 0; take_number(at, &word) && grow_number(value, word);)
        take(at, "):");
    return take(at, ">");
}

static bool grow_item(struct growing *value, const struct prop *prop, const char **at)
{
    uint64_t number = 0;
    if (prop->format == FORMAT_BIT_SETS)
        return take(at, "(") && grow_bits(value, prop->names, at) && take(at, ")");
    if (prop->format == FORMAT_WORDS) {
        *at += strspn(*at, " \t");
        size_t length = strcspn(*at, ", \t");
        grow_text(value, *at, length);
        *at += length;
        return length && value->texts.count < MOST_NUMBERS;
    }
    if (prop->names && !(prop->format == FORMAT_PARTITION && value->numbers.count))
        return take_name(at, prop->names, &number) && grow_number(value, number);
    if (prop->format == FORMAT_DIMENSIONS) /* "0x1x1" is not hex */
        return take_digits(at, 10, &number) && grow_number(value, number);
    return prop->format == FORMAT_KIBIBYTES ? grow_scalar(value, prop, at)
                                            : grow_integer(value, prop, at);
}

static bool grow_list(struct growing *value, const struct prop *prop, const char **at)
{
    bool bracketed = prop->format == FORMAT_HANDLES && take(at, "[");
    for (bool more = !at_end(*at); more;) {
        if (!grow_item(value, prop, at))
            return false;
        bool separated = take_separator(at) || (prop->format == FORMAT_DIMENSIONS && take(at, "x"));
        more = separated || (!at_end(*at) && !(bracketed && take(at, "]")));
        if (prop->format == FORMAT_INTEROPS && (separated || !more))
            grow_number(value, 0);
    }
    return true;
}

static bool grow_by_format(struct growing *value, const struct prop *prop, enum text_form form,
                           const char **at)
{
    uint64_t number = 0;
    switch (prop->format) {
    case FORMAT_BOOL:
        return grow_bool(value, at);
    case FORMAT_HEX:
    case FORMAT_HANDLE:
        return grow_hex(value, prop, form, at);
    case FORMAT_ENUM:
        return take_name(at, prop->names, &number) && grow_number(value, number);
    case FORMAT_BITS:
    case FORMAT_BIT_TABLE:
        /* rocminfo, which is often pasted beside AMD's clinfo, has "Device Type: GPU". */
        return (form != FORM_AMD || starts_with(*at, "CL_")) && grow_bits(value, prop->names, at);
    case FORMAT_BIT_RANGES:
        return form == FORM_RAW ? grow_integer(value, prop, at) : grow_bit_ranges(value, at);
    case FORMAT_UUID:
    case FORMAT_LUID:
        return grow_identifier(value, at);
    case FORMAT_PCI:
        return grow_topology(value, at);
    default:
        return format_is_scalar(prop->format) ? grow_scalar(value, prop, at)
                                              : grow_list(value, prop, at);
    }
}

static bool says_nothing(const char *text)
{
    return (take(&text, "(n/a)") || take(&text, "none specified")) && at_end(text);
}

bool grow_value(struct growing *value, enum prop_id id, enum text_form form, const char *text)
{
    const struct prop *prop = &props[id];
    if (form == FORM_HUMAN && says_nothing(text))
        text = "";
    if (prop->format == FORMAT_TEXT) {
        grow_text(value, text, strlen(text));
        return true;
    }
    if (prop->format == FORMAT_NAME_VERSIONS || prop->format == FORMAT_QUEUE_FAMILIES)
        return grow_named_list(value, id, form, text);
    text += strspn(text, " \t");
    if (!grow_by_format(value, prop, form, &text) || !at_end(text))
        return false;
    struct answer answer = grown_answer(value);
    return answer_fits(id, &answer);
}
