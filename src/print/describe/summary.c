/* --summary: a row for each device. */
#include "clinfo/print.h"

#include "clinfo/summary.h"

#include <string.h>

static const char *cell_for(struct arena *arena, const struct object *device, enum prop_id id)
{
    return value_of(device, id) ? brief_text(arena, device, id) : NULL;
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

/* Mali's driver gives only its OpenCL version as its own, and its release inside the device's
 * version: "OpenCL 1.2 v1.r12p0-04rel0.03af...", or "v1.g6p0-..." on some boards. */
static const char *mali_release(struct arena *arena, const struct object *device)
{
    const char *start = strstr(text_of(device, P_CL_DEVICE_VERSION, ""), " v1.");
    const char *release = start ? start + strlen(" v1.") : "";
    return matches_pattern("[a-z][0-9]*p[0-9]*", release)
               ? arena_copy_n(arena, release, strcspn(release, "-. "))
               : NULL;
}

static const char *driver_cell(struct arena *arena, const struct object *device)
{
    enum { WIDEST = 32 };
    const char *text = cell_for(arena, device, P_CL_DRIVER_VERSION);
    const char *release = mali_release(arena, device);
    if (!text)
        return release;
    if (release && !strstr(text, release))
        text = arena_printf(arena, "%s (%s)", text, release);
    /* Adreno's is a line of build details, which ends with the version that people quote. */
    const char *compiler = strstr(text, "QUALCOMM") ? strstr(text, "Compiler ") : NULL;
    return abridged(arena, single_spaced(arena, compiler ? compiler : text), WIDEST);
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
            device_type_word(device),
            device_version_number(arena, device),
            driver_cell(arena, device),
            cell_for(arena, device, P_CL_DEVICE_MAX_COMPUTE_UNITS),
            cell_for(arena, device, P_CL_DEVICE_GLOBAL_MEM_SIZE),
            device_support(device, "cl_khr_fp16"),
            device_support(device, "cl_khr_fp64"),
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
