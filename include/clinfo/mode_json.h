/* What --json prints in each mode of ours. Each adds its keys to `root`. */
#ifndef CLINFO_MODE_JSON_H
#define CLINFO_MODE_JSON_H

#include "clinfo/check.h"
#include "clinfo/report_json.h"

/* Adds "self_test" or "bench", for these devices of the report. */
void add_results_json(json_object *root, const struct report *report, const chosen_list *devices,
                      enum run_kind kind);
void add_summary_json(json_object *root, struct arena *arena, const chosen_list *devices);
/* PROP_COUNT among `wanted` stands for the device's P:D. */
void add_values_json(json_object *root, struct arena *arena, const chosen_list *devices,
                     const enum prop_id *wanted, size_t count);
void add_image_formats_json(json_object *root, struct arena *arena, const chosen_list *devices);
void add_property_list_json(json_object *root, struct arena *arena);
void add_verdict_json(json_object *root, struct arena *arena, const struct verdict *verdict);
/* Of --fix. */
void add_changes_json(json_object *root, const repair_list *repairs);

#endif
