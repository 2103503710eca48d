/* Tells whether several runs in a file leave any doubt about which one is meant. */
#include "clinfo/equality.h"
#include "clinfo/pasted.h"
#include "clinfo/read.h"

static bool answers_agree(const struct answer *a, const struct answer *b)
{
    if (a->state == ANSWER_NOT_ASKED || b->state == ANSWER_NOT_ASKED || answer_is_incomplete(a) ||
        answer_is_incomplete(b) || a->forced || b->forced)
        return true;
    struct answer respaced = *a;
    bool texts_alike = a->text_count == b->text_count;
    for (size_t i = 0; texts_alike && i < a->text_count; i++)
        texts_alike = same_but_for_spaces(a->texts[i], b->texts[i]);
    respaced.texts = texts_alike ? b->texts : a->texts;
    return answers_equal(&respaced, b);
}

static bool objects_agree(const struct object *a, const struct object *b)
{
    EACH_PROP_OF(id, a->scope) {
        bool is_count = id == P_PLATFORM_COUNT || id == P_DEVICE_COUNT;
        if ((is_count || prop_is_query(id)) && !(props[id].flags & PROP_VOLATILE) &&
            !answer_of(a, id)->partial && !answer_of(b, id)->partial &&
            !answers_agree(answer_of(a, id), answer_of(b, id)))
            return false;
    }
    return true;
}

static bool has_devices_of(const struct platform *whole, const struct platform *part)
{
    size_t found = 0;
    EACH(device, whole->online)
        found += found < part->online.count &&
                 objects_agree(&device->object, &part->online.items[found].object);
    return found == part->online.count;
}

/* Whether each platform and device of `part` is in `whole`, in order, with no other value. */
static bool fits_in(const struct report *part, const struct report *whole)
{
    size_t found = 0;
    EACH(platform, whole->platforms)
        found += found < part->platforms.count &&
                 objects_agree(&platform->object, &part->platforms.items[found].object) &&
                 has_devices_of(platform, &part->platforms.items[found]);
    return found == part->platforms.count && objects_agree(&part->root, &whole->root);
}

static size_t count_troubles(const struct report *report)
{
    return report->failures.count + report->pasted->failed_calls.count +
           (report->pasted->last_words != NULL);
}

static size_t count_answers_of(const struct object *object)
{
    size_t count = 0;
    EACH_PROP_OF(id, object->scope)
        count += (size_t)(answer_of(object, id)->state != ANSWER_NOT_ASKED) +
                 (value_of(object, id) && !answer_is_incomplete(answer_of(object, id)));
    return count;
}

static size_t count_answers(const struct report *report)
{
    size_t count = count_answers_of(&report->root);
    EACH(platform, report->platforms) {
        count += count_answers_of(&platform->object);
        EACH(device, platform->online)
            count += count_answers_of(&device->object);
    }
    return count;
}

static bool has_more_than_names(const struct report *report)
{
    EACH(platform, report->platforms)
        EACH(device, platform->online)
            EACH_PROP_OF(id, SCOPE_DEVICE)
                if (id != P_CL_DEVICE_NAME && value_of(&device->object, id))
                    return true;
    return false;
}

/* Any row of a device outweighs all the names of a list. */
static size_t fullness(const struct report *report)
{
    return count_answers(report) + (has_more_than_names(report) ? SIZE_MAX / 2 : 0);
}

static bool was_mended(const struct dump *before, const struct dump *after)
{
    const struct report *empty = before->report;
    return before < after && !report_device_count(empty) && report_lists_all_devices(empty) &&
           (report_device_count(after->report) ||
            (!empty->platforms.count && after->report->platforms.count));
}

enum run_relation relation_of_run(const struct dump *other, const struct dump *fullest)
{
    /* Such as a line of ssh's elsewhere in a log, or a piece of JSON. */
    if (other->is_in_text && other->report->pasted->never_started && !fullest->name)
        return RUN_WAS_EMPTY;
    if (other->name || fullest->name || !other->is_in_text)
        return RUN_DIFFERS;
    if (was_mended(other, fullest))
        return RUN_WAS_EMPTY;
    /* A host, results and findings are not compared here. */
    if (other->report->source == SOURCE_SAVED || other->report->runs || other->report->diagnosis)
        return RUN_DIFFERS;
    /* A list has all devices and few rows, and -d has one device and all rows. */
    bool agrees =
        fits_in(other->report, fullest->report) ||
        (other->report->pasted->form == FORM_LIST && fits_in(fullest->report, other->report));
    return agrees && count_troubles(other->report) <= count_troubles(fullest->report) ? RUN_REPEATS
                                                                                      : RUN_DIFFERS;
}

const struct dump *fullest_run(const dump_list *dumps)
{
    const struct dump *fullest = dumps->items;
    size_t most = fullness(fullest->report);
    EACH(dump, *dumps) {
        size_t count = fullness(dump->report);
        if (count > most || was_mended(fullest, dump)) {
            fullest = dump;
            most = count;
        }
    }
    return fullest;
}
