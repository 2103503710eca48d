/* Values in a person's words and units. */
#include "../rows.h"

#include "clinfo/os.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

static const char *bit_ranges(struct arena *arena, uint64_t bits)
{
    struct text text = {0};
    for (unsigned first = 0; first < 64; first++) {
        if (!(bits >> first & 1))
            continue;
        unsigned last = first;
        while (last < 63 && (bits >> (last + 1) & 1))
            last++;
        text_separate(&text, ", ");
        text_addf(&text, "%u", first);
        if (last > first)
            text_addf(&text, "-%u", last);
        first = last;
    }
    return text_finish(&text, arena);
}

static const char *timestamp(struct arena *arena, uint64_t nanoseconds)
{
    time_t seconds = (time_t)(nanoseconds / 1000000000);
    struct tm parts;
    char date[sizeof "Thu Jan  1 00:00:00 1970"] = "";
    if (local_time(seconds, &parts))
        strftime(date, sizeof date, "%a %b %e %H:%M:%S %Y", &parts);
    return arena_printf(arena, "%" PRIu64 "ns (%s)", nanoseconds, date);
}

static const char *kibibytes(struct arena *arena, const struct answer *answer)
{
    struct text text = {0};
    for (size_t i = 0; i < answer->count; i++) {
        text_separate(&text, " ");
        text_addf(&text, "%" PRIu64 " (%s)", answer->numbers[i],
                  size_text(arena, 1024.0 * (double)answer->numbers[i]));
    }
    return text_finish(&text, arena);
}

const char *human_text(struct arena *arena, const struct object *object, enum prop_id id)
{
    const struct prop *prop = &props[id];
    const struct answer *answer = answer_of(object, id);
    uint64_t number = answer->count ? answer->numbers[0] : 0;
    if (answer->state != ANSWER_VALUE || prop->format == FORMAT_TEXT ||
        prop->format == FORMAT_HANDLES)
        return raw_text(arena, object, id);
    switch (prop->format) {
    case FORMAT_BOOL:
        return number ? "Yes" : "No";
    case FORMAT_BYTES:
        return number > 1024 ? arena_printf(arena, "%" PRIu64 " (%s)", number,
                                            size_text(arena, (double)number))
                             : raw_text(arena, object, id);
    case FORMAT_ALIGNMENT_BITS:
        return arena_printf(arena, "%" PRIu64 " bits (%" PRIu64 " bytes)", number, number / 8);
    case FORMAT_BIT_RANGES:
        return bit_ranges(arena, number);
    case FORMAT_TIMESTAMP:
        return timestamp(arena, number);
    case FORMAT_VERSION:
        return arena_printf(arena, "%#" PRIx64 " (%s)", number, version_text(arena, number));
    case FORMAT_KIBIBYTES:
        return kibibytes(arena, answer);
    default: {
        string_list items = value_items(arena, object, id, WORDS);
        const char *text =
            items.count == 1
                ? items.items[0]
                : joined(arena, &items, prop->format == FORMAT_DIMENSIONS ? "x" : ", ");
        return prop->unit ? arena_printf(arena, "%s%s", text, prop->unit) : text;
    }
    }
}

const char *brief_text(struct arena *arena, const struct object *object, enum prop_id id)
{
    const struct answer *answer = answer_of(object, id);
    enum answer_state state = state_of(object, id);
    if (state == ANSWER_ERROR)
        return arena_printf(arena, "error %d (%s)", (int)answer->error,
                            opencl_error_name(answer->error));
    if (state != ANSWER_VALUE)
        return answer_state_names[state];
    if (props[id].format == FORMAT_BYTES)
        return size_text(arena, (double)answer->numbers[0]);
    if (props[id].format == FORMAT_VERSION)
        return version_text(arena, answer->numbers[0]);
    if (props[id].unit && props[id].format == FORMAT_NUMBER &&
        !strstr(props[id].unit, true_unit(id)))
        return arena_printf(arena, "%s %s", raw_text(arena, object, id), true_unit(id));
    const char *text = human_text(arena, object, id);
    if (answer->cut)
        return arena_printf(arena, "%s ...", text);
    return *text ? text : "none";
}

const char *platform_tag(struct arena *arena, const struct platform *platform)
{
    const char *suffix = text_of(&platform->object, P_CL_PLATFORM_ICD_SUFFIX_KHR, NULL);
    return suffix ? suffix : arena_printf(arena, "P%d", platform->number);
}
