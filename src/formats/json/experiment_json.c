/* Actions, experiments and their outcomes. */
#include "clinfo/machine.h"
#include "fields.h"

enum { FEW = 256, MANY = 2048 };

static const char *const load_problems[LOAD_PROBLEM_COUNT] = {
    "none",     "other", "file-missing", "version-missing", "symbol-missing", "executable-stack",
    "no-memory"};
static const char *const library_origins[LIBRARY_ORIGIN_COUNT] = {
    "own-path", "library-path", "preload", "linker-configuration", "program"};
static const char *const depths[EXPERIMENT_DEPTH_COUNT] = {"list", "kernel", "calls", "name"};
static const char *const kernel_states[KERNEL_STATE_COUNT] = {"not-run", "ran", "failed"};
static const char *const touch_kinds[TOUCH_KIND_COUNT] = {"read", "write",   "create",
                                                          "look", "control", "execute"};
static const char *const watch_methods[] = {"none", "library-calls", "system-calls"};
static const char *const stages[STAGE_COUNT] = {"dies",    "no-load",   "no-entry", "no-platform",
                                                "refused", "no-device", "unusable", "works"};
static const char *const actors[ACTOR_COUNT] = {"examined", "clean-shell", "bare-account"};
static const char *const languages[SCRIPT_LANGUAGE_COUNT] = {"other", "sh", "settings"};

#define STRUCT struct script_line
SHAPE(script_line_shape, MAYBE_TEXT_FIELD("file", file),
      OPTIONAL_NUMBER_FIELD("line", number, UNSIGNED),
      OPTIONAL_NUMBER_FIELD("other_lines", other_lines, UNSIGNED),
      OPTIONAL_NAME_FIELD("language", language, languages), TEXT_FIELD("before", before),
      TEXT_FIELD("word", word), TEXT_FIELD("after", after));
#undef STRUCT

#define STRUCT struct action
SHAPE(action_shape, OPTIONAL_NAME_FIELD("kind", kind, action_kind_names),
      MAYBE_TEXT_FIELD("subject", subject), MAYBE_TEXT_FIELD("value", value),
      MAYBE_TEXT_FIELD("was", was), OPTIONAL_NUMBER_FIELD("number", number, UNSIGNED),
      OPTIONAL_NUMBER_FIELD("count", count, UNSIGNED), MAYBE_TEXT_FIELD("kept_as", kept_as),
      MAYBE_TEXT_FIELD("new_folder", new_folder), BOOL_FIELD("needs_root", needs_root),
      BOOL_FIELD("is_read_only", is_read_only), BOOL_FIELD("is_secret", is_secret),
      BOOL_FIELD("is_targets_own", is_targets_own),
      OBJECT_FIELD("set_at", set_at, script_line_shape));
#undef STRUCT

#define STRUCT struct load_error
SHAPE(load_error_shape, NAME_FIELD("code", code, load_problems), TEXT_FIELD("subject", subject),
      TEXT_FIELD("text", text));
#undef STRUCT

#define STRUCT struct stray_library
SHAPE(stray_shape, TEXT_FIELD("path", path), NAME_FIELD("origin", origin, library_origins),
      TEXT_FIELD("entry", entry), MAYBE_TEXT_FIELD("system_copy", system_copy));
#undef STRUCT

#define STRUCT struct seen_platform
SHAPE(platform_shape, TEXT_FIELD("name", name), MAYBE_TEXT_FIELD("library", library),
      MAYBE_TEXT_FIELD("icd", icd), MAYBE_TEXT_FIELD("registered_as", registered_as),
      NUMBER_FIELD("device_count", device_count, UNSIGNED), BOOL_FIELD("is_icd_2", is_icd_2));
#undef STRUCT

#define STRUCT struct seen_device
SHAPE(device_shape, NUMBER_FIELD("platform", platform, UNSIGNED),
      NUMBER_FIELD("number", number, UNSIGNED), TEXT_FIELD("name", name),
      BOOL_FIELD("is_gpu", is_gpu), OPTIONAL_NAME_FIELD("vendor", vendor, gpu_vendor_names),
      MAYBE_TEXT_FIELD("pci_address", pci_address), BOOL_FIELD("located_by_uuid", located_by_uuid),
      OPTIONAL_NUMBER_FIELD("pci_device", pci_device, UNSIGNED), BOOL_FIELD("usable", usable),
      OPTIONAL_NAME_FIELD("kernel_state", kernel_state, kernel_states),
      TEXT_FIELD("kernel_remark", kernel_remark), BOOL_FIELD("timed_out", timed_out));
#undef STRUCT

#define STRUCT struct refusal
SHAPE(refusal_shape, NAME_FIELD("kind", kind, touch_kinds), TEXT_FIELD("path", path),
      OBJECT_FIELD("fault", fault, fault_shape), OPTIONAL_NUMBER_FIELD("request", request, UINT64),
      BOOL_FIELD("is_node", is_node), BOOL_FIELD("is_library", is_library),
      BOOL_FIELD("by_a_child", by_a_child), BOOL_FIELD("went_on", went_on),
      OBJECT_FIELD("library", library, missing_shape), OBJECT_FIELD("file", file, file_shape));
#undef STRUCT

#define STRUCT struct observation
SHAPE(observation_shape, NAME_FIELD("method", method, watch_methods),
      OBJECT_FIELD("tracing_fault", tracing_fault, fault_shape),
      LIST_FIELD("refusals", refusals, refusal_shape, FEW),
      LIST_FIELD("libraries", libraries, stray_shape, FEW), TEXTS_FIELD("nodes", nodes),
      TEXTS_FIELD("home_files", home_files), TEXTS_FIELD("last_read", last_read),
      LIST_FIELD("path_lists", path_lists, variable_shape, FEW),
      LIST_FIELD("named_files", named_files, missing_shape, FEW));
#undef STRUCT

#define STRUCT struct outcome
SHAPE(outcome_shape, NAME_FIELD("stage", stage, stages),
      LIST_FIELD("platforms", platforms, platform_shape, MAX_PLATFORMS),
      LIST_FIELD("devices", devices, device_shape, MAX_DEVICES),
      OPTIONAL_NUMBER_FIELD("failure_count", failure_count, UNSIGNED),
      OPTIONAL_NUMBER_FIELD("death_count", death_count, UNSIGNED),
      MAYBE_TEXT_FIELD("failure", failure), BOOL_FIELD("timed_out", timed_out),
      BOOL_FIELD("too_slow", too_slow), MAYBE_TEXT_FIELD("crashed_in", crashed_in),
      OPTIONAL_NUMBER_FIELD("platform_error", platform_error, INT),
      MAYBE_TEXT_FIELD("loaded_from", loaded_from),
      BOOL_FIELD("last_driver_stops", last_driver_stops),
      OBJECT_FIELD("load", load, load_error_shape),
      LIST_FIELD("missing", missing, missing_shape, FEW), TEXT_FIELD("messages", messages),
      OBJECT_FIELD("observation", observation, observation_shape));
#undef STRUCT

#define STRUCT struct experiment
SHAPE(experiment_shape, LIST_FIELD("actions", actions, action_shape, MANY),
      NAME_FIELD("depth", depth, depths), OPTIONAL_NAME_FIELD("actor", actor, actors),
      BOOL_FIELD("watched", watched), OPTIONAL_NUMBER_FIELD("repeat", repeat, UNSIGNED),
      BOOL_FIELD("runs_alone", runs_alone), OBJECT_FIELD("fault", fault, fault_shape),
      OBJECT_FIELD("named", named, action_shape), OBJECT_FIELD("outcome", outcome, outcome_shape));
#undef STRUCT
