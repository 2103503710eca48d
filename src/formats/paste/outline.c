/* Decides which platform or device a row belongs to. It goes by the order of rows alone, as the
 * indentation and the blank lines are often lost. */
#include "dump.h"

#include <string.h>

static bool take_room(struct open_dump *dump)
{
    return *dump->room && --*dump->room;
}

void store_text(struct open_dump *dump, struct object *object, enum prop_id id, const char *text)
{
    struct growing value = {.arena = dump->report->arena};
    if (grow_value(&value, id, FORM_HUMAN, text))
        *answer_slot(value.arena, object, id) = grown_answer(&value);
}

struct platform *add_heading(struct open_dump *dump, const char *name)
{
    struct platform *platform = take_room(dump) ? report_add_platform(dump->report) : NULL;
    if (platform && name)
        store_text(dump, &platform->object, P_CL_PLATFORM_NAME, name);
    *dump->room = platform ? *dump->room : 0;
    dump->part = PART_DEVICES;
    dump->device = NULL;
    dump->loose_name = dump->tag = NULL;
    dump->offline = false;
    return platform;
}

struct device *add_device(struct open_dump *dump, bool offline)
{
    struct device *device =
        take_room(dump) ? report_add_device(dump->report, last_heading(dump), offline) : NULL;
    *dump->room = device ? *dump->room : 0;
    dump->device = device ? &device->object : NULL;
    dump->last_id = 0;
    dump->after_seam = false;
    return device;
}

static struct object *add_description(struct open_dump *dump)
{
    if (!take_room(dump))
        return NULL;
    LIST_ADD(dump->report->arena, dump->descriptions,
             new_object(dump->report->arena, SCOPE_PLATFORM));
    struct object *object = &dump->descriptions.items[dump->descriptions.count - 1];
    if (dump->loose_name)
        store_text(dump, object, P_CL_PLATFORM_NAME, dump->loose_name);
    dump->loose_name = NULL;
    return object;
}

static bool has_row(const struct object *object, enum prop_id id)
{
    return answer_of(object, id)->state != ANSWER_NOT_ASKED;
}

static bool is_named(const struct object *platform, const char *name)
{
    return same_but_for_spaces(text_of(platform, P_CL_PLATFORM_NAME, ""), name);
}

/* For a name with no row after it, as in the output of grep or before a cut. */
void settle_loose_name(struct open_dump *dump)
{
    size_t next = dump->report->platforms.count;
    uint64_t stated = number_of(&dump->report->root, P_PLATFORM_COUNT, 0);
    if (!dump->loose_name)
        return;
    if (next < dump->descriptions.count && dump->descriptions.count >= stated &&
        is_named(&dump->descriptions.items[next], dump->loose_name))
        add_heading(dump, dump->loose_name);
    else if (dump->part == PART_PLATFORMS)
        add_description(dump);
    dump->loose_name = NULL;
}

static enum fit stored(struct open_dump *dump, struct object *object, const struct row *row)
{
    return object && store_row(dump, object, row) ? FIT_READ : FIT_UNREAD;
}

static enum fit place_platform_row(struct open_dump *dump, const struct row *row)
{
    size_t count = dump->descriptions.count;
    struct object *last = count ? &dump->descriptions.items[count - 1] : NULL;
    if (row->id == P_CL_PLATFORM_NAME &&
        !(row->label->form == FORM_AMD && last && dump->last_id == P_CL_PLATFORM_VERSION)) {
        settle_loose_name(dump);
        dump->open.answer = NULL;
        dump->device = NULL;
        dump->loose_name = row->unfinished ? NULL : arena_copy(dump->report->arena, row->value);
        return row->tag
                   ? stored(dump, add_heading(dump, NULL) ? &last_heading(dump)->object : NULL, row)
                   : FIT_READ;
    }
    if (dump->part != PART_PLATFORMS)
        return FIT_NEXT_DUMP;
    bool is_new = dump->loose_name || !last || has_row(last, row->id);
    return stored(dump, is_new ? add_description(dump) : last, row);
}

static enum fit place_count(struct open_dump *dump, const struct row *row)
{
    struct platform *platform = last_heading(dump);
    uint64_t stated = number_of(&dump->report->root, P_PLATFORM_COUNT, UINT32_MAX);
    if (dump->loose_name || !platform || has_row(&platform->object, row->id)) {
        /* One more than were counted is the NULL platform. */
        if (dump->report->platforms.count > stated)
            return FIT_NEXT_DUMP;
        platform = add_heading(dump, dump->loose_name);
    }
    dump->device = NULL;
    dump->offline = row->id == P_OFFLINE_COUNT;
    return stored(dump, platform ? &platform->object : NULL, row);
}

static bool is_full(const struct open_dump *dump, const struct platform *platform)
{
    const struct answer *count =
        value_of(&platform->object, dump->offline ? P_OFFLINE_COUNT : P_DEVICE_COUNT);
    return count &&
           (dump->offline ? platform->offline : platform->online).count >= count->numbers[0];
}

bool has_all_devices(const struct open_dump *dump)
{
    const struct report *report = dump->report;
    return last_heading(dump) && is_full(dump, last_heading(dump)) &&
           number_of(&report->root, P_PLATFORM_COUNT, dump->descriptions.count) ==
               report->platforms.count;
}

static size_t suffix_length(const char *tag)
{
    return strcspn(tag, "/");
}

/* --raw names the platform and the device on each line. */
static enum fit place_tagged_row(struct open_dump *dump, const struct row *row)
{
    struct arena *arena = dump->report->arena;
    size_t length = strcspn(row->tag, "]") + 1;
    if (dump->device && dump->tag && strncmp(dump->tag, row->tag, length) == 0)
        return has_row(dump->device, row->id) ? FIT_NEXT_DUMP : stored(dump, dump->device, row);
    settle_loose_name(dump);
    struct platform *platform = last_heading(dump);
    if (!platform || (dump->tag && strncmp(dump->tag, row->tag, suffix_length(row->tag) + 1) != 0))
        platform = add_heading(dump, NULL);
    else if (is_full(dump, platform))
        return FIT_NEXT_DUMP;
    struct device *device = platform ? add_device(dump, dump->offline) : NULL;
    if (!device)
        return FIT_UNREAD;
    dump->tag = arena_copy_n(arena, row->tag, length);
    const char *at = row->tag + suffix_length(row->tag) + 1;
    uint64_t number = 0;
    if (take_number(&at, &number) && number < MAX_DEVICES && number > (uint64_t)device->number)
        device->number = (int)number;
    if (!matches_pattern("P[0-9]*", row->tag))
        store_text(dump, &platform->object, P_CL_PLATFORM_ICD_SUFFIX_KHR,
                   arena_copy_n(arena, row->tag, suffix_length(row->tag)));
    return stored(dump, dump->device, row);
}

static enum prop_id first_device_row(const struct row *row)
{
    return row->label->form == FORM_AMD ? P_CL_DEVICE_TYPE : P_CL_DEVICE_NAME;
}

/* Between its first row and its last, no other device can begin, though a row may come again: some
 * of the peer's 2.2 releases print "Device Available" twice. */
static bool is_inside_device(const struct open_dump *dump, const struct row *row)
{
    return (has_row(dump->device, first_device_row(row)) || row->id == P_CL_DEVICE_AVAILABLE) &&
           !has_row(dump->device, P_CL_DEVICE_EXTENSIONS);
}

static enum fit place_device_row(struct open_dump *dump, const struct row *row)
{
    bool is_first = row->id == first_device_row(row);
    /* Before a gap, the name may have begun one more description. */
    if (dump->after_gap && dump->descriptions.count && dump->part == PART_PLATFORMS)
        settle_loose_name(dump);
    struct platform *platform = last_heading(dump);
    if (row->tag)
        return place_tagged_row(dump, row);
    /* After lines were left out, a row may be of a later device, unless there is none. */
    if (dump->after_gap && !is_first && platform && !has_all_devices(dump)) {
        dump->device = NULL;
        return FIT_UNREAD;
    }
    if (dump->device && !is_first && !dump->after_fence && !has_row(dump->device, row->id))
        return stored(dump, dump->device, row);
    if (dump->device && !is_first && !dump->after_fence && !dump->pasted->filtered &&
        is_inside_device(dump, row)) {
        bool repeats = repeats_row(dump->device, row);
        dump->after_seam |= !repeats;
        return repeats ? FIT_READ : FIT_UNREAD;
    }
    if (row->weak)
        return FIT_UNREAD;
    if (dump->after_fence && !is_first)
        return FIT_NEXT_DUMP;
    /* With no count, a name that was just given is that platform again, in the output of grep. */
    if (platform && dump->loose_name && !is_full(dump, platform) &&
        is_named(&platform->object, dump->loose_name))
        dump->loose_name = NULL;
    if (platform && !dump->loose_name && is_full(dump, platform) &&
        (!dump->after_gap || has_all_devices(dump)))
        return FIT_NEXT_DUMP;
    if (!platform || dump->loose_name || is_full(dump, platform))
        platform = add_heading(dump, dump->loose_name);
    return platform && add_device(dump, dump->offline) ? stored(dump, dump->device, row)
                                                       : FIT_UNREAD;
}

/* A text that starts among the names under a call has taken those for devices. */
static void forget_bare_names(struct open_dump *dump)
{
    if (dump->part < PART_NULL_CALLS && !dump->has_more_than_names) {
        dump->report->platforms.count = dump->report->device_total = dump->descriptions.count = 0;
        dump->loose_name = NULL;
    }
}

enum fit place_row(struct open_dump *dump, const struct row *row)
{
    const struct label *label = row->label;
    if (label->kind == LABEL_BIT)
        return store_bit(dump, row) ? FIT_READ : FIT_UNREAD;
    if (label->kind == LABEL_PASSED)
        return FIT_READ;
    bool is_name = row->id == P_CL_PLATFORM_NAME || row->id == P_CL_DEVICE_NAME;
    /* The names under a NULL-platform call stand one level deeper, which shows in their padding. */
    bool is_nested = is_name && label->form == FORM_HUMAN &&
                     (dump->names_due || row->padding + 2 == label->padding);
    if (row->id != P_PLATFORM_COUNT &&
        (label->kind >= LABEL_SECTION || prop_scope(row->id) == SCOPE_ROOT ||
         (is_nested && (dump->names_due || dump->aligned)))) {
        if (ends_the_devices(dump, row)) {
            forget_bare_names(dump);
            settle_loose_name(dump);
        }
        return place_closing_row(dump, row);
    }
    if (label->kind == LABEL_ROW && !row_has_value(row) && row->id != P_CL_PLATFORM_NAME) {
        /* The rows after it are not those of the device, or the table, before it. */
        dump->device = row->id == first_device_row(row) ? NULL : dump->device;
        if (props[row->id].format == FORMAT_BIT_TABLE &&
            props[dump->open.id].format == FORMAT_BIT_TABLE)
            dump->open.answer = NULL;
        return FIT_UNREAD;
    }
    if (row->id == P_PLATFORM_COUNT)
        return dump->lines_read ? FIT_NEXT_DUMP : stored(dump, &dump->report->root, row);
    if (dump->part >= PART_NULL_CALLS || dump->has_failed ||
        !number_of(&dump->report->root, P_PLATFORM_COUNT, 1))
        return row->weak ? FIT_UNREAD : FIT_NEXT_DUMP;
    if (row->id == P_DEVICE_COUNT || row->id == P_OFFLINE_COUNT)
        return place_count(dump, row);
    return prop_scope(row->id) == SCOPE_PLATFORM ? place_platform_row(dump, row)
                                                 : place_device_row(dump, row);
}
