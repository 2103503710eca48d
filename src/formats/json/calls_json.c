/* The OpenCL calls that a command made. */
#include "clinfo/calls.h"
#include "fields.h"

enum { MOST_ITEMS = 1024 };

#define STRUCT struct named_number
SHAPE(named_number_shape, TEXT_FIELD("name", name), NUMBER_FIELD("value", value, UINT64));
#undef STRUCT

#define STRUCT struct listed_device
SHAPE(listed_device_shape, TEXT_FIELD("name", name), TEXT_FIELD("platform", platform),
      TEXT_FIELD("version", version), NUMBER_FIELD("type", type, UINT64),
      BOOL_FIELD("has_context", has_context), NUMBER_FIELD("kernels", kernels, UINT64),
      NUMBER_FIELD("finished_kernels", finished_kernels, UINT64),
      LIST_FIELD("limits", limits, named_number_shape, MOST_ITEMS));
#undef STRUCT

#define STRUCT struct device_request
SHAPE(device_request_shape, NUMBER_FIELD("type", type, UINT64),
      NUMBER_FIELD("found", found, UNSIGNED));
#undef STRUCT

#define STRUCT struct seen_query
SHAPE(seen_query_shape, TEXT_FIELD("name", name), NUMBER_FIELD("device", device, INT),
      OPTIONAL_NUMBER_FIELD("error", error, INT), TEXT_FIELD("answer", answer));
#undef STRUCT

#define STRUCT struct vain_query
SHAPE(vain_query_shape, TEXT_FIELD("function", function),
      OPTIONAL_NUMBER_FIELD("error", error, INT), BOOL_FIELD("is_last", is_last),
      TEXT_FIELD("name", name), NUMBER_FIELD("device", device, INT),
      OPTIONAL_NUMBER_FIELD("room", room, UINT64), OPTIONAL_NUMBER_FIELD("needed", needed, UINT64),
      OPTIONAL_NUMBER_FIELD("type", type, UINT64), BOOL_FIELD("gave_platform", gave_platform),
      TEXT_FIELD("platform", platform));
#undef STRUCT

#define STRUCT struct seen_call
SHAPE(seen_call_shape, TEXT_FIELD("function", function), NUMBER_FIELD("device", device, INT),
      OPTIONAL_NUMBER_FIELD("error", error, INT),
      OPTIONAL_NUMBER_FIELD("seconds", seconds, UNSIGNED),
      OPTIONAL_NUMBER_FIELD("repeats", repeats, UNSIGNED), BOOL_FIELD("recovered", recovered),
      BOOL_FIELD("kernels_followed", kernels_followed),
      LIST_FIELD("arguments", arguments, named_number_shape, MOST_ITEMS),
      TEXT_FIELD("kernel", kernel), TEXT_FIELD("build_options", build_options),
      TEXT_FIELD("build_log", build_log));
#undef STRUCT

#define STRUCT struct process_calls
SHAPE(process_calls_shape, TEXT_FIELD("program", program), NUMBER_FIELD("pid", pid, UNSIGNED),
      TEXT_FIELD("library", library), BOOL_FIELD("forked_after_init", forked_after_init),
      BOOL_FIELD("exited", exited), NUMBER_FIELD("count", count, UINT64),
      NUMBER_FIELD("query_count", query_count, UNSIGNED), BOOL_FIELD("has_queue", has_queue),
      BOOL_FIELD("told_of_trouble", told_of_trouble),
      BOOL_FIELD("asked_for_platforms", asked_for_platforms),
      NUMBER_FIELD("platforms", platforms, UNSIGNED),
      LIST_FIELD("requests", requests, device_request_shape, MOST_ITEMS),
      LIST_FIELD("devices", devices, listed_device_shape, MOST_ITEMS),
      LIST_FIELD("last_queries", last_queries, seen_query_shape, MOST_ITEMS),
      POINTER_FIELD("vain_query", vain_query, vain_query_shape),
      LIST_FIELD("failures", failures, seen_call_shape, MOST_ITEMS),
      LIST_FIELD("unfinished", unfinished, seen_call_shape, MOST_ITEMS),
      BOOL_FIELD("is_cut", is_cut));
#undef STRUCT

#define STRUCT struct calls
SHAPE(calls_shape, MAYBE_TEXT_FIELD("unavailable", unavailable),
      BOOL_FIELD("had_chosen_devices", had_chosen_devices),
      LIST_FIELD("processes", processes, process_calls_shape, MOST_ITEMS),
      OPTIONAL_NUMBER_FIELD("unseen", unseen, UNSIGNED));
#undef STRUCT
