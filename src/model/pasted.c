/* What holds of any report from pasted text, and the line that says what was read. */
#include "clinfo/pasted.h"

static const char *const form_words[TEXT_FORM_COUNT] = {
    "clinfo's text", "clinfo's --raw text", "clinfo's -l list", "the text of AMD's clinfo",
    "clinfo's JSON"};

static void mark_rows(struct report *report, struct object *object)
{
    EACH_PROP_OF(id, object->scope) {
        if (!answer_of(object, id)->text_count)
            continue;
        struct answer *answer = answer_slot(report->arena, object, id);
        answer->respaced = true;
        /* The peer names only the first two of a queue family's capabilities. */
        answer->partial = props[id].format == FORMAT_QUEUE_FAMILIES;
    }
}

void mark_as_text(struct report *report)
{
    report->source = SOURCE_TEXT;
    mark_rows(report, &report->root);
    EACH(platform, report->platforms) {
        mark_rows(report, &platform->object);
        EACH(device, platform->online)
            mark_rows(report, &device->object);
    }
}

static void add_count(struct text *text, size_t listed, uint64_t stated, const char *noun)
{
    if (stated > listed)
        text_addf(text, "%zu of %llu %ss", listed, (unsigned long long)stated, noun);
    else
        text_addf(text, "%zu %s%s", listed, noun, plural(listed));
}

const char *pasted_cuts(struct arena *arena, const struct pasted *pasted)
{
    if (pasted->filtered)
        return "only a part of the output";
    string_list places = {0};
    if (pasted->cut_at_start)
        LIST_ADD(arena, places, "at the start");
    if (pasted->cut_inside)
        LIST_ADD(arena, places, "in the middle");
    if (pasted->cut_at_end)
        LIST_ADD(arena, places, "at the end");
    return places.count ? arena_printf(arena, "cut short %s", joined(arena, &places, " and "))
                        : NULL;
}

const char *pasted_summary(struct arena *arena, const struct report *report)
{
    const struct pasted *pasted = report->pasted;
    if (pasted->never_started)
        return "the messages of a clinfo that printed no listing";
    const char *cuts = pasted_cuts(arena, pasted);
    struct text text = {0};
    uint64_t stated = 0;
    EACH(platform, report->platforms)
        stated += platform->is_null
                      ? 0
                      : number_of(&platform->object, P_DEVICE_COUNT, platform->online.count);
    text_addf(&text, "%s: ", form_words[pasted->form]);
    add_count(&text, report_platform_count(report), number_of(&report->root, P_PLATFORM_COUNT, 0),
              "platform");
    text_add(&text, ", ");
    add_count(&text, report_device_count(report), stated, "device");
    text_addf(&text, "; %u line%s not understood", pasted->unread_lines,
              plural(pasted->unread_lines));
    if (pasted->first_unread_line)
        text_addf(&text, " (see line %u)", pasted->first_unread_line);
    if (cuts)
        text_addf(&text, "; the dump is %s, and what it lacks is unknown", cuts);
    return text_finish(&text, arena);
}

const char *pasted_death(struct arena *arena, const struct report *report)
{
    const char *words = report->pasted ? report->pasted->last_words : NULL;
    return words ? arena_printf(arena, "the text shows a crash: %s", words) : NULL;
}
