/* --summary: a row for each device. */
#include "clinfo/print.h"

#include <inttypes.h>
#include <string.h>

static const enum prop_id rows[] = {
    P_CL_PLATFORM_NAME,          P_CL_DEVICE_NAME,       P_CL_DEVICE_TYPE,
    P_CL_DEVICE_VERSION,         P_CL_DRIVER_VERSION,    P_CL_DEVICE_MAX_COMPUTE_UNITS,
    P_CL_DEVICE_GLOBAL_MEM_SIZE, P_CL_DEVICE_EXTENSIONS, P_CL_DEVICE_BOARD_NAME_AMD};

void request_summary(struct request *request)
{
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        request_want(request, rows[i], WANT_ASKED);
}

/* Each of these is NULL when the device did not say. */
static const char *type_word(const struct object *device)
{
    /* Oclgrind claims every type at once. */
    static const uint64_t by_rank[] = {TYPE_GPU, TYPE_CPU, TYPE_ACCELERATOR, TYPE_CUSTOM,
                                       TYPE_DEFAULT};
    for (size_t i = 0; i < COUNT_OF(by_rank); i++)
        if (number_of(device, P_CL_DEVICE_TYPE, 0) & by_rank[i])
            return name_of_value(&device_type_names, by_rank[i])->words;
    return NULL;
}

static const char *version_number(struct arena *arena, const struct object *device)
{
    struct version version = version_in(text_of(device, P_CL_DEVICE_VERSION, ""), NULL);
    return version.count < 2
               ? NULL
               : arena_printf(arena, "%" PRIu64 ".%" PRIu64, version.parts[0], version.parts[1]);
}

static const char *cell_for(struct arena *arena, const struct object *device, enum prop_id id)
{
    return value_of(device, id) ? brief_text(arena, device, id) : NULL;
}

static const char *support(const struct object *device, const char *extension)
{
    const struct answer *extensions = value_of(device, P_CL_DEVICE_EXTENSIONS);
    if (extensions && has_extension(device, extension))
        return "yes";
    return extensions && !answer_is_incomplete(extensions) ? "no" : NULL;
}

/* AMD names a device by its architecture, such as gfx1100, and the card apart from that. */
static const char *full_name(struct arena *arena, const struct object *device)
{
    const char *name = cell_for(arena, device, P_CL_DEVICE_NAME);
    const char *board = single_spaced(arena, text_of(device, P_CL_DEVICE_BOARD_NAME_AMD, ""));
    if (!*board || (name && strstr(name, board)))
        return name;
    return name ? arena_printf(arena, "%s (%s)", name, board) : board;
}

enum { NUMBER, NAME, TYPE, OPENCL, DRIVER, UNITS, MEMORY, FP16, FP64, PLATFORM, COLUMN_COUNT };

static string_list table_cells(struct arena *arena, const chosen_list *devices)
{
    static const char *const heads[COLUMN_COUNT] = {"#",   "Name",   "Type", "OpenCL", "Driver",
                                                    "CUs", "Memory", "fp16", "fp64",   "Platform"};
    string_list cells = {0};
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        LIST_ADD(arena, cells, heads[i]);
    EACH(chosen, *devices) {
        const struct object *device = &chosen->device->object;
        const char *row[COLUMN_COUNT] = {
            arena_printf(arena, "%d:%d", chosen->platform->number, chosen->device->number),
            full_name(arena, device),
            type_word(device),
            version_number(arena, device),
            cell_for(arena, device, P_CL_DRIVER_VERSION),
            cell_for(arena, device, P_CL_DEVICE_MAX_COMPUTE_UNITS),
            cell_for(arena, device, P_CL_DEVICE_GLOBAL_MEM_SIZE),
            support(device, "cl_khr_fp16"),
            support(device, "cl_khr_fp64"),
            cell_for(arena, &chosen->platform->object, P_CL_PLATFORM_NAME)};
        for (size_t i = 0; i < COLUMN_COUNT; i++)
            LIST_ADD(arena, cells, row[i] ? row[i] : "?");
    }
    return cells;
}

/* For a terminal that is too narrow for the table. A name is not cut: its model comes last. */
static void describe_stacked(struct block *table, const chosen_list *devices)
{
    struct arena *arena = table->arena;
    struct block *platform = table;
    const char *const *row = table->table->cells.items;
    EACH(chosen, *devices) {
        row += COLUMN_COUNT;
        if (chosen == devices->items || chosen[-1].platform != chosen->platform)
            platform =
                doc_line(table, BOLD, arena_printf(arena, "Platform %d", chosen->platform->number),
                         row[PLATFORM]);
        struct block line = {.kind = BLOCK_ROW, .joint = "", .text = row[NAME]};
        line.label = arena_printf(arena, "%-4s ", row[NUMBER]);
        doc_add(platform, line);
        line.label = "     ";
        line.text =
            arena_printf(arena, "%s, OpenCL %s, driver %s, %s CUs, %s, fp16 %s, fp64 %s", row[TYPE],
                         row[OPENCL], row[DRIVER], row[UNITS], row[MEMORY], row[FP16], row[FP64]);
        doc_add(platform, line);
    }
}

void describe_summary(struct block *parent, const struct report *report,
                      const struct request *request)
{
    struct arena *arena = parent->arena;
    chosen_list devices = request_choose(request, report);
    if (devices.count)
        describe_stacked(doc_table(parent, (struct table){table_cells(arena, &devices),
                                                          COLUMN_COUNT, 1 << UNITS | 1 << MEMORY}),
                         &devices);
    else if (!request_is_narrowed(request))
        doc_text(parent, report_lists_all_devices(report) ? "No OpenCL devices."
                                                          : "The text shows no device.");
    EACH(platform, report->platforms) {
        if (request_keeps_platform(request, platform) &&
            number_of(&platform->object, P_DEVICE_COUNT, 1) == 0)
            doc_text(parent,
                     arena_printf(arena, "Platform %d, %s, has no devices.", platform->number,
                                  brief_text(arena, &platform->object, P_CL_PLATFORM_NAME)));
    }
    const struct failure *previous = NULL;
    EACH(failure, report->failures) {
        if (previous && failure->place.platform == previous->place.platform &&
            failure->place.platform != NOWHERE)
            continue;
        doc_line(parent, RED, "Failed", failure_text(arena, failure))->only = SINK_TEXT;
        previous = failure;
    }
}

static json_object *value_json(struct arena *arena, const struct object *object, enum prop_id id)
{
    return value_of(object, id) ? value_to_json(arena, object, id) : NULL;
}

static json_object *support_json(const struct object *device, const char *extension)
{
    return support(device, extension) ? json_object_new_boolean(has_extension(device, extension))
                                      : NULL;
}

void add_summary_json(json_object *root, const struct report *report, const struct request *request)
{
    struct arena *arena = report->arena;
    json_object *array = json_put_array(root, "summary");
    chosen_list devices = request_choose(request, report);
    EACH(chosen, devices) {
        const struct object *device = &chosen->device->object;
        const char *version = version_number(arena, device);
        json_object *json = device_to_json(chosen);
        json_put(json, "platform_name",
                 value_json(arena, &chosen->platform->object, P_CL_PLATFORM_NAME));
        json_put_text(json, "board_name", text_of(device, P_CL_DEVICE_BOARD_NAME_AMD, NULL));
        json_put(json, "type", type_word(device) ? json_text(type_word(device)) : NULL);
        json_put(json, "opencl", version ? json_text(version) : NULL);
        json_put(json, "driver", value_json(arena, device, P_CL_DRIVER_VERSION));
        json_put(json, "compute_units", value_json(arena, device, P_CL_DEVICE_MAX_COMPUTE_UNITS));
        json_put(json, "global_memory", value_json(arena, device, P_CL_DEVICE_GLOBAL_MEM_SIZE));
        json_put(json, "fp16", support_json(device, "cl_khr_fp16"));
        json_put(json, "fp64", support_json(device, "cl_khr_fp64"));
        json_object_array_add(array, json);
    }
}
