/* The keys of --diff and --compare, which docs/fleets.md describes. */
#ifndef CLINFO_COMPARISON_JSON_H
#define CLINFO_COMPARISON_JSON_H

#include "clinfo/compare.h"
#include "clinfo/report_json.h"

void add_diff_json(json_object *root, struct arena *arena, const struct diff *diff);
void add_fleet_json(json_object *root, struct arena *arena, const struct fleet *fleet);

#endif
