/* The parts of a saved report that have models of their own. Each writer adds its keys if the
 * report has that part. Each reader returns false when its part is there with the wrong shape. */
#ifndef CLINFO_FORMATS_SECTIONS_H
#define CLINFO_FORMATS_SECTIONS_H

#include "clinfo/report_json.h"

void add_host_json(json_object *root, const struct report *report);
bool read_host(struct report *report, json_object *root);
void add_machine_json(json_object *root, const struct report *report);
bool read_machine(struct report *report, json_object *root);
bool read_application(struct report *report, json_object *root);
void add_pasted_json(json_object *root, const struct report *report);
bool read_pasted(struct report *report, json_object *root);
void add_runs_json(json_object *root, const struct report *report);
bool read_runs(struct report *report, json_object *root);

/* Completes a report of format 1, once the parts above have been read. */
bool migrate_format_1(struct report *report, json_object *root);

#endif
