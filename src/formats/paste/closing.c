/* The sections after the devices: the calls with a NULL platform, and the loader. */
#include "dump.h"

#include <string.h>

static const struct {
    const char *words;
    int error;
} outcomes[] = {{"No platform", ERROR_INVALID_PLATFORM},
                {"No devices found in platform", ERROR_DEVICE_NOT_FOUND},
                {"<error: 0 devices,", ERROR_DEVICE_NOT_FOUND},
                {"No devices available in platform", ERROR_DEVICE_NOT_AVAILABLE},
                {"Invalid device type for platform", ERROR_INVALID_DEVICE_TYPE}};

static bool read_outcome(enum prop_id id, const char *text, struct answer *answer)
{
    for (size_t i = 0; i < COUNT_OF(outcomes); i++) {
        if (!starts_with(text, outcomes[i].words))
            continue;
        /* For a context with a device, these words say that there was no device to try. */
        if (id != P_NULL_CONTEXT_DEFAULT && id != P_NULL_CONTEXT_OTHER)
            *answer = (struct answer){.state = ANSWER_ERROR, .error = outcomes[i].error};
        return true;
    }
    return read_printed_error(text, answer) || starts_with(text, "<error: no devices in");
}

/* Until resolve_null_calls(), a value's first text is the platform's tag or name. */
static bool read_call(struct open_dump *dump, const struct row *row)
{
    struct arena *arena = dump->report->arena;
    struct answer *answer = answer_slot(arena, &dump->report->root, row->id);
    const char *at = row->value;
    uint64_t count = 0;
    dump->null_names = (struct growing){.arena = arena};
    dump->null_call = row->id;
    dump->names_due = 0;
    struct answer *devices = answer_slot(arena, &dump->report->root, P_NULL_DEVICES);
    if (row->id == P_NULL_CONTEXT_DEFAULT && devices->state == ANSWER_NOT_ASKED)
        read_outcome(P_NULL_DEVICES, starts_with(at, "No ") ? at : "", devices);
    if (read_outcome(row->id, at, answer))
        return true;
    if (row->id == P_NULL_PLATFORM_NAME && !row->unfinished) {
        grow_text(&dump->null_names, at, strlen(at));
    } else if (row->id < P_NULL_TYPE_DEFAULT && take(&at, "Success [") && strchr(at, ']')) {
        grow_text(&dump->null_names, at, strcspn(at, "]"));
    } else if (row->id >= P_NULL_TYPE_DEFAULT && take(&at, "Success (") &&
               take_number(&at, &count) && take(&at, ")") && count <= MAX_DEVICES) {
        dump->names_due = (size_t)count + 1;
        return true;
    } else {
        /* With no device to ask, the peer's 2.x releases leave their last text here, or none. */
        return (row->id == P_NULL_DEVICES || row->id == P_NULL_CONTEXT_OTHER) && !row->unfinished;
    }
    *answer = grown_answer(&dump->null_names);
    return true;
}

static bool has_device_named(const struct platform *platform, const char *name)
{
    EACH(device, platform->online)
        if (same_but_for_spaces(text_of(&device->object, P_CL_DEVICE_NAME, ""), name))
            return true;
    return false;
}

/* With no loader's section a device's name ends the dump, and may lack its line end. */
static bool is_whole_name(const struct open_dump *dump, const struct row *row)
{
    if (!row->unfinished)
        return true;
    EACH(platform, dump->report->platforms)
        if (has_device_named(platform, row->value))
            return true;
    return false;
}

static void read_name(struct open_dump *dump, const struct row *row)
{
    if (!dump->names_due || !is_whole_name(dump, row))
        return;
    if (row->id == P_CL_DEVICE_NAME && !dump->null_names.texts.count) {
        dump->names_due = 0;
        return;
    }
    grow_text(&dump->null_names, row->value, strlen(row->value));
    if (!--dump->names_due)
        *answer_slot(dump->report->arena, &dump->report->root, dump->null_call) =
            grown_answer(&dump->null_names);
}

bool ends_the_devices(const struct open_dump *dump, const struct row *row)
{
    if (row->label->kind != LABEL_ROW)
        return row->label->kind != LABEL_NOTE;
    return prop_scope(row->id) == SCOPE_ROOT &&
           answer_of(&dump->report->root, row->id)->state == ANSWER_NOT_ASKED;
}

enum fit place_closing_row(struct open_dump *dump, const struct row *row)
{
    struct report *report = dump->report;
    enum label_kind kind = row->label->kind;
    if (kind == LABEL_NOTE) {
        if (!matches_pattern("OpenCL [0-9].[0-9]*", row->value))
            return FIT_UNREAD;
        *answer_slot(report->arena, &report->root, P_LOADER_EXPORTS) =
            number_answer(report->arena, opencl_version(row->value));
        return FIT_READ;
    }
    if (!ends_the_devices(dump, row)) {
        if (prop_scope(row->id) == SCOPE_ROOT)
            return FIT_NEXT_DUMP;
        read_name(dump, row);
        return FIT_READ;
    }
    bool is_call = kind == LABEL_ROW && row->id >= P_NULL_PLATFORM_NAME;
    dump->part = is_call || starts_with(row->label->text, "NULL") ? PART_NULL_CALLS : PART_LOADER;
    dump->open.answer = dump->doubtful = NULL;
    dump->device = NULL;
    dump->names_due = 0;
    bool read = kind == LABEL_SECTION ||
                (is_call ? read_call(dump, row) : store_row(dump, &report->root, row));
    return read ? FIT_READ : FIT_UNREAD;
}

static bool is_meant(struct arena *arena, const struct platform *platform, enum prop_id id,
                     const struct answer *answer)
{
    const struct object *object = &platform->object;
    if (id < P_NULL_TYPE_DEFAULT)
        return strcmp(answer->texts[0], text_of(object, P_CL_PLATFORM_ICD_SUFFIX_KHR,
                                                arena_printf(arena, "P%d", platform->number))) == 0;
    return same_but_for_spaces(answer->texts[0], text_of(object, P_CL_PLATFORM_NAME, "")) &&
           (answer->text_count == 1 || platform->devices_missing ||
            has_device_named(platform, answer->texts[1]));
}

void resolve_null_calls(struct report *report)
{
    for (enum prop_id id = P_NULL_DEVICES; id <= P_NULL_TYPE_ALL; id++) {
        if (!value_of(&report->root, id))
            continue;
        struct answer *answer = answer_slot(report->arena, &report->root, id);
        uint64_t of_default = number_of(&report->root, P_NULL_DEVICES, UINT64_MAX);
        struct answer resolved = {.state = ANSWER_VALUE};
        EACH(platform, report->platforms)
            if (!resolved.count && is_meant(report->arena, platform, id, answer) &&
                (id != P_NULL_CONTEXT_OTHER || (uint64_t)platform->number != of_default))
                resolved = number_answer(report->arena, (uint64_t)platform->number);
        resolved.texts = answer->texts + 1;
        resolved.text_count = answer->text_count - 1;
        *answer = resolved;
    }
}
