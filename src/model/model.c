/* Builds the report, and finds answers in it. */
#include "clinfo/report.h"

#include <stdlib.h>

const char *const answer_state_names[] = {"unknown",   "not applicable", "value",     "error",
                                          "malformed", "crashed",        "timed out", "skipped"};
const char *const failure_kind_names[] = {"error", "malformed", "crash", "exit", "timeout"};
const char *const severity_names[] = {"error", "warning", "note"};
const char *const image_type_names[] = {"1D", "1D buffer", "1D array", "2D", "2D array", "3D"};
const char *const image_access_names[] = {"read_only", "write_only", "read_write",
                                          "kernel_read_and_write"};

uint64_t image_use_bit(size_t type, size_t access)
{
    return UINT64_C(1) << (type * IMAGE_ACCESS_COUNT + access);
}

struct object new_object(struct arena *arena, enum scope scope)
{
    size_t rows = scope_end(scope) - scope_start(scope);
    return (struct object){.scope = scope,
                           .answers = arena_array(arena, rows, sizeof(struct answer *))};
}

struct answer *answer_slot(struct arena *arena, struct object *object, enum prop_id id)
{
    struct answer **slot = &object->answers[id - scope_start(object->scope)];
    if (!*slot)
        *slot = arena_array(arena, 1, sizeof **slot);
    return *slot;
}

struct answer number_answer(struct arena *arena, uint64_t number)
{
    uint64_t *stored = arena_array(arena, 1, sizeof *stored);
    *stored = number;
    return (struct answer){.state = ANSWER_VALUE, .numbers = stored, .count = 1};
}

struct report *report_new(struct arena *arena)
{
    struct report *report = arena_array(arena, 1, sizeof *report);
    report->arena = arena;
    report->root = new_object(arena, SCOPE_ROOT);
    return report;
}

struct platform *report_add_platform(struct report *report)
{
    int number = (int)report->platforms.count;
    if (number > MAX_PLATFORMS)
        return NULL;
    LIST_ADD(report->arena, report->platforms,
             (struct platform){.object = new_object(report->arena, SCOPE_PLATFORM),
                               .number = number,
                               .source_index = number});
    return &report->platforms.items[number];
}

struct device *report_add_device(struct report *report, struct platform *platform, bool offline)
{
    device_list *list = offline ? &platform->offline : &platform->online;
    if (report->device_total == MAX_DEVICES)
        return NULL;
    report->device_total++;
    struct object object = new_object(report->arena, SCOPE_DEVICE);
    object.platform_version = answer_slot(report->arena, &platform->object, P_CL_PLATFORM_VERSION);
    LIST_ADD(report->arena, *list, (struct device){.object = object, .number = (int)list->count});
    return &list->items[list->count - 1];
}

size_t report_platform_count(const struct report *report)
{
    size_t count = report->platforms.count;
    return count && report->platforms.items[count - 1].is_null ? count - 1 : count;
}

size_t report_device_count(const struct report *report)
{
    size_t count = 0;
    EACH(platform, report->platforms)
        count += platform->is_null ? 0 : platform->online.count;
    return count;
}

bool report_lists_all_devices(const struct report *report)
{
    EACH(platform, report->platforms)
        if (platform->devices_missing)
            return false;
    return !report->platforms_missing;
}

static int by_number(const void *number, const void *device)
{
    int wanted = *(const int *)number;
    int actual = ((const struct device *)device)->number;
    return (wanted > actual) - (wanted < actual);
}

struct device *device_in(const device_list *list, int number)
{
    return list->count ? bsearch(&number, list->items, list->count, sizeof *list->items, by_number)
                       : NULL;
}

struct place place_of(const struct platform *platform, const struct device *device, int item)
{
    bool offline = device && (size_t)device->number < platform->offline.count &&
                   device == &platform->offline.items[device->number];
    return (struct place){.platform = platform ? platform->number : NOWHERE,
                          .device = device ? device->number : NOWHERE,
                          .item = (uint16_t)item,
                          .offline = offline};
}

struct answer *report_answer_at(struct report *report, struct place place)
{
    enum scope scope = place.item < PROP_COUNT ? prop_scope(place.item) : SCOPE_DEVICE;
    if (scope == SCOPE_ROOT)
        return answer_slot(report->arena, &report->root, place.item);
    if ((size_t)place.platform >= report->platforms.count || place.item >= PROP_COUNT + MAX_TASKS)
        return NULL;
    struct platform *platform = &report->platforms.items[place.platform];
    if (scope == SCOPE_PLATFORM)
        return answer_slot(report->arena, &platform->object, place.item);
    device_list *list = place.offline ? &platform->offline : &platform->online;
    if ((size_t)place.device >= list->count)
        return NULL;
    struct device *device = &list->items[place.device];
    if (place.item < PROP_COUNT)
        return answer_slot(report->arena, &device->object, place.item);
    if (!device->results)
        device->results = arena_array(report->arena, MAX_TASKS, sizeof *device->results);
    return &device->results[place.item - PROP_COUNT];
}

bool answer_fits(enum prop_id id, const struct answer *answer)
{
    uint64_t numbers = answer->count;
    uint64_t texts = answer->text_count;
    if (answer->state != ANSWER_VALUE)
        return answer->state < ANSWER_STATE_COUNT && !numbers && !texts;
    switch (props[id].format) {
    case FORMAT_HEADING:
        return false;
    case FORMAT_FREE:
        return true;
    case FORMAT_TEXT:
        return texts == 1 && !numbers;
    case FORMAT_WORDS:
        return !numbers;
    case FORMAT_NAME_VERSIONS:
        return numbers == texts;
    case FORMAT_QUEUE_FAMILIES:
        return numbers == 3 * texts;
    case FORMAT_UUID:
        return numbers == 16 && !texts;
    case FORMAT_LUID:
        return numbers == 8 && !texts;
    case FORMAT_PCI:
        return (numbers == 0 || numbers == 4 || numbers == 6) && !texts;
    default:
        if (id == P_IMAGE_FORMATS && numbers % IMAGE_FORMAT_FIELDS)
            return false;
        return !texts && (numbers == 1 || !format_is_scalar(props[id].format));
    }
}

/* Makes the platforms or devices that a count announces. */
static bool add_counted(struct report *report, struct place place, uint64_t count)
{
    if (place.item == P_PLATFORM_COUNT) {
        if (count > MAX_PLATFORMS || report->platforms.count)
            return false;
        while (count--)
            report_add_platform(report);
    } else if (place.item == P_NULL_PLATFORM_LISTED && count) {
        struct platform *platform = report_add_platform(report);
        if (!platform)
            return false;
        platform->is_null = true;
        platform->source = report->platforms.items[0].source;
    } else if (place.item == P_DEVICE_COUNT || place.item == P_OFFLINE_COUNT) {
        struct platform *platform = &report->platforms.items[place.platform];
        if (count > MAX_DEVICES - report->device_total)
            return false;
        while (count--)
            report_add_device(report, platform, place.item == P_OFFLINE_COUNT);
    }
    return true;
}

bool report_store(struct report *report, struct place place, const struct answer *answer)
{
    struct answer *stored = report_answer_at(report, place);
    if (!stored || !answer_fits(place.item < PROP_COUNT ? place.item : P_EXIT, answer))
        return false;
    if (stored->state != ANSWER_NOT_ASKED)
        return true;
    if (answer->count == 1 && !add_counted(report, place, answer->numbers[0]))
        return false;
    *stored = *answer;
    stored->forced = place.forced;
    return true;
}

const struct answer *value_of(const struct object *object, enum prop_id id)
{
    const struct answer *answer = answer_of(object, id);
    return answer->state == ANSWER_VALUE && !answer->forced ? answer : NULL;
}

const char *text_of(const struct object *object, enum prop_id id, const char *otherwise)
{
    const struct answer *answer = value_of(object, id);
    return answer && answer->text_count ? answer->texts[0] : otherwise;
}

uint64_t number_of(const struct object *object, enum prop_id id, uint64_t otherwise)
{
    const struct answer *answer = value_of(object, id);
    return answer && answer->count ? answer->numbers[0] : otherwise;
}

bool answer_failed(const struct answer *answer)
{
    return answer->state > ANSWER_VALUE;
}

bool answer_is_incomplete(const struct answer *answer)
{
    return answer->cut || answer->unknown_bits;
}

const struct object *owner_of(const struct platform *platform, const struct device *device,
                              enum prop_id id)
{
    return prop_scope(id) == SCOPE_PLATFORM ? &platform->object : &device->object;
}
