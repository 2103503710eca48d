/* Makes a report of a dump whose lines have all been read. */
#include "dump.h"

#include <string.h>

static bool is_known(const struct object *object, enum prop_id id)
{
    return answer_of(object, id)->state != ANSWER_NOT_ASKED;
}

static void forget(struct report *report, struct object *object, enum prop_id id)
{
    *answer_slot(report->arena, object, id) = (struct answer){0};
}

/* ---- Platforms ---- */

static bool describes(const struct object *description, const struct object *heading)
{
    enum prop_id id =
        is_known(heading, P_CL_PLATFORM_NAME) ? P_CL_PLATFORM_NAME : P_CL_PLATFORM_ICD_SUFFIX_KHR;
    const char *text = text_of(description, id, NULL);
    return text && is_known(heading, id) && same_but_for_spaces(text, text_of(heading, id, ""));
}

static void copy_description(struct report *report, const struct object *from, struct object *to)
{
    EACH_PROP_OF(id, SCOPE_PLATFORM)
        if (is_known(from, id))
            *answer_slot(report->arena, to, id) = *answer_of(from, id);
}

/* The description that goes with a heading, of those from `next` on; or their count. */
static size_t description_of(const struct open_dump *dump, size_t heading, size_t next)
{
    enum { MOST_PASSED = 16 };
    const struct report *report = dump->report;
    size_t count = dump->descriptions.count;
    const struct object *object = &report->platforms.items[heading].object;
    for (size_t i = next; i < count && i < next + MOST_PASSED; i++)
        if (describes(&dump->descriptions.items[i], object))
            return i;
    /* Where a name is cut off, both lists still end with the same platform. */
    bool ends_alike =
        report->platforms.count - heading == count - next &&
        (dump->part > PART_DEVICES || (!heading && is_known(&report->root, P_PLATFORM_COUNT)));
    return next < count && ends_alike &&
                   !(is_known(object, P_CL_PLATFORM_NAME) &&
                     is_known(&dump->descriptions.items[next], P_CL_PLATFORM_NAME))
               ? next
               : count;
}

static void join_platforms(struct open_dump *dump)
{
    struct report *report = dump->report;
    size_t headings = report->platforms.count;
    size_t count = dump->descriptions.count;
    int *numbers = arena_array(report->arena, headings, sizeof *numbers);
    __typeof__(report->platforms) all = {0};
    for (size_t heading = 0, next = 0; heading <= headings; heading++) {
        size_t match = heading < headings ? description_of(dump, heading, next) : count;
        for (; next < match && (match < count || heading == headings); next++)
            if (is_known(&dump->descriptions.items[next], P_CL_PLATFORM_NAME) || !headings)
                LIST_ADD(report->arena, all,
                         (struct platform){.object = dump->descriptions.items[next]});
        if (heading == headings)
            break;
        if (match < count)
            copy_description(report, &dump->descriptions.items[next++],
                             &report->platforms.items[heading].object);
        numbers[heading] = (int)all.count;
        LIST_ADD(report->arena, all, report->platforms.items[heading]);
    }
    *dump->room = all.count > MAX_PLATFORMS ? 0 : *dump->room;
    report->platforms = all;
    EACH(platform, all)
        platform->number = platform->source_index = (int)(platform - all.items);
    EACH(call, dump->pasted->failed_calls)
        call->platform = numbers[call->platform];
}

/* ---- Devices ---- */

/* The peer's human form shows the width of a 2D image as that of a planar YUV image. */
static void doubt_planar_width(struct report *report, struct object *device)
{
    const struct answer *width = value_of(device, P_CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL);
    if (width &&
        width->numbers[0] == number_of(device, P_CL_DEVICE_IMAGE2D_MAX_WIDTH, width->numbers[0]))
        forget(report, device, P_CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL);
}

/* Our own line has NVIDIA's address put right, so it does not show the packed slot number. */
static void unpack_nvidia_slot(struct report *report, struct object *device)
{
    const struct answer *address = value_of(device, P_CL_DEVICE_PCI_BUS_INFO_KHR);
    if (address && address->count == 4 && !address->numbers[3] &&
        number_of(device, P_CL_DEVICE_PCI_SLOT_ID_NV, 1) == address->numbers[2] << 3)
        *answer_slot(report->arena, device, P_CL_DEVICE_PCI_SLOT_ID_NV) =
            number_answer(report->arena, address->numbers[2]);
}

static void finish_device(struct open_dump *dump, struct object *device)
{
    struct report *report = dump->report;
    EACH_PROP_OF(id, SCOPE_DEVICE) {
        const struct answer *answer = value_of(device, id);
        if (!answer || props[id].format != FORMAT_BIT_TABLE)
            continue;
        /* AMD's clinfo gives the queue's properties under one name for every OpenCL version. */
        enum prop_id twin =
            dump->pasted->form == FORM_AMD && gate_of(device, id) == GATE_SHUT ? prop_twin(id) : id;
        bool has_no_line = true;
        for (const struct name *bit = props[id].names->list; bit->symbol; bit++)
            has_no_line &= (answer->unknown_bits & bit->value) != 0;
        if (twin != id && !has_no_line)
            *answer_slot(report->arena, device, twin) = *answer;
        if (twin != id || has_no_line)
            forget(report, device, id);
    }
    if (dump->pasted->form == FORM_HUMAN) {
        doubt_planar_width(report, device);
        unpack_nvidia_slot(report, device);
    }
}

static bool has_only_a_name(const struct object *device)
{
    EACH_PROP_OF(id, SCOPE_DEVICE)
        if (is_known(device, id) != (id == P_CL_DEVICE_NAME))
            return false;
    return true;
}

/* In the output of grep, the names from the NULL-platform calls follow the devices' own. */
static void drop_repeated_names(struct open_dump *dump, struct platform *platform)
{
    enum { MOST_COMPARED = 64 };
    device_list *list = &platform->online;
    size_t kept = 0;
    EACH(device, *list) {
        const char *name = text_of(&device->object, P_CL_DEVICE_NAME, "");
        bool repeats = false;
        for (size_t i = 0; i < kept && i < MOST_COMPARED && !repeats; i++)
            repeats = strcmp(name, text_of(&list->items[i].object, P_CL_DEVICE_NAME, "")) == 0;
        if (!repeats || !has_only_a_name(&device->object))
            list->items[kept++] = *device;
    }
    dump->report->device_total -= list->count - kept;
    list->count = kept;
}

/* ---- What is missing ---- */

static bool has_last_row(const struct object *device)
{
    const struct answer *versions = answer_of(device, P_CL_DEVICE_EXTENSIONS_WITH_VERSION);
    return is_known(device, P_CL_DEVICE_EXTENSIONS) &&
           !answer_of(device, P_CL_DEVICE_EXTENSIONS)->cut && !versions->cut;
}

static bool ends_early(const struct open_dump *dump)
{
    const struct object *root = &dump->report->root;
    if (dump->has_failed || !number_of(root, P_PLATFORM_COUNT, 1))
        return false;
    if (dump->part == PART_LOADER)
        return !is_known(root, P_CL_ICDL_OCL_VERSION) ||
               answer_of(root, P_CL_ICDL_OCL_VERSION)->cut;
    if (dump->part == PART_NULL_CALLS)
        return !is_known(root, P_NULL_TYPE_ALL);
    if (dump->part == PART_PLATFORMS ||
        (dump->device && !dump->offline && !has_last_row(dump->device)))
        return true;
    /* The closing sections came to the peer's human form in the release that added this row. */
    return dump->pasted->form == FORM_HUMAN && dump->device && is_known(root, P_PLATFORM_COUNT) &&
           is_known(dump->device, P_CL_DEVICE_VENDOR_ID);
}

/* A list with versions that ends the text is whole if it has each name of the plain list. */
static void break_off_last_row(struct open_dump *dump)
{
    const struct answer *list = dump->open.answer;
    enum prop_id plain = props[dump->open.id].ordered_by;
    bool is_whole =
        list && plain && dump->device && prop_scope(plain) == SCOPE_DEVICE &&
        value_of(dump->device, plain) &&
        value_items(dump->report->arena, dump->device, plain, SYMBOLS).count <= list->text_count;
    if (!is_whole)
        break_off_row(dump);
}

static void count_what_is_listed(struct open_dump *dump)
{
    struct report *report = dump->report;
    struct pasted *pasted = dump->pasted;
    bool is_tree = pasted->form == FORM_LIST && !pasted->filtered;
    EACH(platform, report->platforms) {
        struct answer *count = answer_slot(report->arena, &platform->object, P_DEVICE_COUNT);
        if (is_tree && !platform->devices_missing &&
            is_known(&platform->object, P_CL_PLATFORM_NAME))
            *count = number_answer(report->arena, platform->online.count);
        platform->devices_missing = count->state == ANSWER_NOT_ASKED ||
                                    (count->count && count->numbers[0] > platform->online.count);
    }
    /* Each platform is named again after the last description. */
    bool names_all = is_tree ? !pasted->cut_at_start && !pasted->cut_at_end
                             : dump->descriptions.count && dump->part > PART_DEVICES &&
                                   !pasted->cut_inside && !pasted->filtered;
    struct answer *count = answer_slot(report->arena, &report->root, P_PLATFORM_COUNT);
    if (count->state == ANSWER_NOT_ASKED && names_all && report_lists_all_devices(report))
        *count = number_answer(report->arena, report->platforms.count);
    report->platforms_missing = count->state == ANSWER_NOT_ASKED ||
                                (count->count && count->numbers[0] > report->platforms.count);
    if (count->count && count->numbers[0] && count->numbers[0] + 1 == report->platforms.count)
        last_heading(dump)->is_null = true;
}

/* A dump that has its end, and no mark for a gap, lost them where a line was not understood. */
static void account_for_missing_devices(struct open_dump *dump)
{
    struct pasted *pasted = dump->pasted;
    bool has_end = dump->part > PART_DEVICES;
    if (has_end && !pasted->cut_inside)
        EACH(answer, dump->past_seams)
            **answer = (struct answer){0};
    *(has_end ? &pasted->cut_inside : &pasted->cut_at_end) = true;
}

/* Whether rows that every clinfo prints are missing before others, as in the output of grep. */
static bool skips_rows(const struct open_dump *dump)
{
    const struct report *report = dump->report;
    bool is_amds = dump->pasted->form == FORM_AMD;
    size_t unfinished = report->platforms.count ? 0 : 1;
    for (size_t i = 0; i + unfinished < dump->descriptions.count; i++) {
        const struct object *platform = &dump->descriptions.items[i];
        if (is_known(platform, P_CL_PLATFORM_NAME) &&
            !is_known(platform, is_amds && !i ? P_CL_PLATFORM_EXTENSIONS : P_CL_PLATFORM_VERSION))
            return true;
    }
    EACH(platform, report->platforms)
        EACH(device, platform->online)
            if (is_known(&device->object, P_CL_DEVICE_NAME) &&
                !is_known(&device->object,
                          is_amds ? P_CL_DEVICE_ADDRESS_BITS : P_CL_DEVICE_VENDOR) &&
                (&device->object != dump->device || !has_only_a_name(dump->device)))
                return true;
    return false;
}

void finish_dump(struct open_dump *dump)
{
    struct report *report = dump->report;
    struct pasted *pasted = dump->pasted;
    settle_loose_name(dump);
    break_off_last_row(dump);
    bool is_counted = is_known(&report->root, P_PLATFORM_COUNT);
    /* -d prints a platform's name and a device, and no counts. */
    bool is_chosen = !is_counted && !dump->descriptions.count && last_heading(dump) &&
                     is_known(&report->platforms.items[0].object, P_CL_PLATFORM_NAME) &&
                     !is_known(&report->platforms.items[0].object, P_DEVICE_COUNT);
    if (pasted->form != FORM_LIST) {
        pasted->cut_at_start = !is_counted && !is_chosen;
        pasted->cut_at_end = ends_early(dump);
        pasted->filtered |=
            pasted->cut_at_end && !pasted->cut_inside && skips_rows(dump) && !pasted->last_words;
    }
    join_platforms(dump);
    EACH(platform, report->platforms) {
        if (pasted->form == FORM_HUMAN && !is_known(&platform->object, P_DEVICE_COUNT) &&
            !dump->aligned)
            drop_repeated_names(dump, platform);
        EACH(device, platform->online)
            finish_device(dump, &device->object);
    }
    count_what_is_listed(dump);
    if (is_counted && !dump->has_failed && !report_lists_all_devices(report))
        account_for_missing_devices(dump);
    /* An editor adds a line end to a line that was cut. */
    if (pasted->cut_at_end && !pasted->filtered)
        break_off_list(dump);
    pasted->filtered &=
        pasted->cut_at_start || pasted->cut_at_end || !report_lists_all_devices(report);
    resolve_null_calls(report);
    mark_as_text(report);
}
