/* The "pasted" part of a report: what the text showed, and which counts and values are not whole.
 */
#include "clinfo/pasted.h"
#include "fields.h"
#include "json_values.h"
#include "sections.h"

#include <string.h>

/* A count that the lists do not bear out, or a value that is known in part. */
struct gap {
    const char *query; /* a row's name */
    int platform;
    int device;
    bool offline;
    bool cut;
    unsigned unknown_bits;
    unsigned stated; /* the count, where the text has one */
    int error;
};

struct gaps {
    LIST(struct gap) gaps;
};

static const char *const form_names[TEXT_FORM_COUNT] = {"human", "raw", "list", "amd", "json"};

#define STRUCT struct failed_call
SHAPE(failed_call_shape, TEXT_FIELD("call", call), NUMBER_FIELD("code", code, INT),
      NUMBER_FIELD("platform", platform, INT), NUMBER_FIELD("device", device, INT),
      MAYBE_TEXT_FIELD("log", log));
#undef STRUCT

#define STRUCT struct pasted
SHAPE(pasted_shape, NAME_FIELD("form", form, form_names), BOOL_FIELD("cut_at_start", cut_at_start),
      BOOL_FIELD("cut_inside", cut_inside), BOOL_FIELD("cut_at_end", cut_at_end),
      BOOL_FIELD("filtered", filtered), NUMBER_FIELD("unread_lines", unread_lines, UNSIGNED),
      OPTIONAL_NUMBER_FIELD("first_unread_line", first_unread_line, UNSIGNED),
      TEXTS_FIELD("other_lines", other_lines),
      LIST_FIELD("failed_calls", failed_calls, failed_call_shape, MAX_DEVICES),
      MAYBE_TEXT_FIELD("last_words", last_words), BOOL_FIELD("never_started", never_started));
#undef STRUCT

#define STRUCT struct gap
SHAPE(gap_shape, TEXT_FIELD("query", query), NUMBER_FIELD("platform", platform, INT),
      NUMBER_FIELD("device", device, INT), BOOL_FIELD("offline", offline), BOOL_FIELD("cut", cut),
      OPTIONAL_NUMBER_FIELD("unknown_bits", unknown_bits, UNSIGNED),
      OPTIONAL_NUMBER_FIELD("stated", stated, UNSIGNED),
      OPTIONAL_NUMBER_FIELD("error", error, INT));
#undef STRUCT

#define STRUCT struct gaps
SHAPE(gaps_shape, LIST_FIELD("gaps", gaps, gap_shape, (size_t)MAX_DEVICES * 32));
#undef STRUCT

static void find_gaps(struct arena *arena, struct gaps *gaps, const struct object *object,
                      struct place place, bool lacks_some)
{
    EACH_PROP_OF(id, object->scope) {
        const struct answer *answer = answer_of(object, id);
        bool is_count = (lacks_some && (id == P_DEVICE_COUNT || id == P_PLATFORM_COUNT)) ||
                        (id == P_PLATFORM_COUNT && answer->state == ANSWER_ERROR);
        if (is_count || answer_is_incomplete(answer))
            LIST_ADD(arena, gaps->gaps,
                     (struct gap){props[id].name, place.platform, place.device, place.offline,
                                  answer->cut, answer->unknown_bits,
                                  is_count ? (unsigned)number_of(object, id, 0) : 0,
                                  answer->error});
    }
}

void add_pasted_json(json_object *root, const struct report *report)
{
    if (!report->pasted)
        return;
    struct arena scratch = {0};
    struct gaps gaps = {0};
    find_gaps(&scratch, &gaps, &report->root, place_of(NULL, NULL, 0), report->platforms_missing);
    EACH(platform, report->platforms) {
        find_gaps(&scratch, &gaps, &platform->object, place_of(platform, NULL, 0),
                  platform->devices_missing);
        EACH(device, platform->online)
            find_gaps(&scratch, &gaps, &device->object, place_of(platform, device, 0), false);
        EACH(device, platform->offline)
            find_gaps(&scratch, &gaps, &device->object, place_of(platform, device, 0), false);
    }
    json_object *json = struct_to_json(&pasted_shape, report->pasted);
    json_object *more = struct_to_json(&gaps_shape, &gaps);
    if (gaps.gaps.count)
        json_put(json, "gaps", json_object_get(member(more, "gaps", json_type_array)));
    json_put(root, "pasted", json);
    json_object_put(more);
    arena_free(&scratch);
}

static void mark_count(struct report *report, struct object *object, enum prop_id id,
                       const struct gap *gap)
{
    *answer_slot(report->arena, object, id) =
        gap->stated ? number_answer(report->arena, gap->stated)
                    : (struct answer){.state = gap->error ? ANSWER_ERROR : ANSWER_NOT_ASKED,
                                      .error = gap->error};
}

/* A report may have been saved with only some of its devices, so a gap may have no place in it. */
static void mark_gap(struct report *report, const struct gap *gap)
{
    enum prop_id id = 0;
    while (id < PROP_COUNT && strcmp(props[id].name, gap->query) != 0)
        id++;
    struct platform *platform = (size_t)gap->platform < report->platforms.count
                                    ? &report->platforms.items[gap->platform]
                                    : NULL;
    if (id == PROP_COUNT || (!platform && prop_scope(id) != SCOPE_ROOT))
        return;
    struct object *object = prop_scope(id) == SCOPE_ROOT ? &report->root : &platform->object;
    if (prop_scope(id) == SCOPE_DEVICE) {
        struct device *device =
            device_in(gap->offline ? &platform->offline : &platform->online, gap->device);
        object = device ? &device->object : NULL;
    }
    if (id == P_PLATFORM_COUNT || id == P_DEVICE_COUNT) {
        mark_count(report, object, id, gap);
        *(id == P_PLATFORM_COUNT ? &report->platforms_missing : &platform->devices_missing) =
            !gap->error;
    } else if (object && value_of(object, id)) {
        answer_slot(report->arena, object, id)->cut = gap->cut;
        answer_slot(report->arena, object, id)->unknown_bits = gap->unknown_bits;
    }
}

bool read_pasted(struct report *report, json_object *root)
{
    json_object *json = member(root, "pasted", json_type_object);
    struct gaps gaps = {0};
    if (!json)
        return true;
    report->pasted = arena_array(report->arena, 1, sizeof *report->pasted);
    if (!struct_from_json(report->arena, &pasted_shape, json, report->pasted) ||
        !struct_from_json(report->arena, &gaps_shape, json, &gaps))
        return false;
    EACH(gap, gaps.gaps)
        mark_gap(report, gap);
    /* Saving adds nothing to what was known. */
    if (report->pasted->form != FORM_JSON)
        mark_as_text(report);
    return true;
}
