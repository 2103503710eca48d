/* The report as JSON, both ways. docs/report-format.md describes the format. */
#ifndef CLINFO_REPORT_JSON_H
#define CLINFO_REPORT_JSON_H

#include "clinfo/request.h"

#include <json-c/json.h>
#include <stdio.h>

enum {
    REPORT_FORMAT_VERSION = 2,
};

enum json_form {
    JSON_PLAIN, /* --json */
    JSON_NAMES, /* --json -l */
    JSON_SAVED, /* --save: all that the report holds */
};

/* Where text is added. If `drain` is set, it takes the text so far from time to time. */
struct json_sink {
    struct text *text;
    void (*drain)(void *context);
    void *context;
};

/* Adds the text of report_to_json(), a device at a time, and with the keys of `more_keys`, which
 * may be NULL, at the end. */
void write_report_json(struct json_sink sink, const struct report *report,
                       const struct request *request, enum json_form form, json_object *more_keys);

/* Callers own the objects that these return. */
json_object *report_to_json(const struct report *report, const struct request *request,
                            enum json_form form);
json_object *value_to_json(struct arena *arena, const struct object *object, enum prop_id id);
json_object *image_formats_to_json(struct arena *arena, const struct answer *formats);
/* An object with the device's "platform", "device" and "name". */
json_object *device_to_json(const struct chosen *chosen);
/* Add the keys for failures and driver messages, a target, and findings, where there are any. */
void add_failures_json(json_object *root, const struct report *report);
void add_application_json(json_object *root, const struct report *report);
void add_diagnosis_json(json_object *root, const struct diagnosis *diagnosis);

/* ---- Shorthand over json-c ---- */

void json_put(json_object *object, const char *key, json_object *value);
/* Any bytes give a valid string. A NULL text adds no key. */
json_object *json_text(const char *text);
void json_put_text(json_object *object, const char *key, const char *text);
void json_put_int(json_object *object, const char *key, int64_t number);
void json_put_bool(json_object *object, const char *key, bool value);
json_object *json_put_object(json_object *object, const char *key);
json_object *json_put_array(json_object *object, const char *key);
json_object *json_append_object(json_object *array);
json_object *json_texts(const string_list *list);
/* A measurement, to six digits. */
json_object *json_figure(double value);
/* Indented, ending in a newline, with nothing that a terminal would act on. Frees the object. */
const char *json_finish(struct arena *arena, json_object *root);

#endif
