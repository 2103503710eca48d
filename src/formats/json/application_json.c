/* The "application" part of a report: the command, process or user that was diagnosed. */
#include "clinfo/application.h"
#include "fields.h"
#include "sections.h"

enum { MOST_ITEMS = 1024 };

static const char *const target_kinds[TARGET_KIND_COUNT] = {"command", "process", "user"};
static const char *const enclosures[ENCLOSURE_KIND_COUNT] = {"none", "mounts", "container",
                                                             "flatpak", "snap"};
static const char *const need_kinds[NEED_KIND_COUNT] = {"node", "file"};
static const char *const change_kinds[ADJUST_KIND_COUNT] = {"loader", "variable", "limit",
                                                            "library", "driver"};

#define STRUCT struct account
SHAPE(account_shape, MAYBE_TEXT_FIELD("user", user), TEXT_FIELD("home", home),
      NUMBER_FIELD("uid", uid, UNSIGNED), TEXTS_FIELD("groups", groups),
      BOOL_FIELD("is_shells", is_shells), BOOL_FIELD("has_another_s_gid", has_another_s_gid));
#undef STRUCT

#define STRUCT struct enclosure
SHAPE(enclosure_shape, OPTIONAL_NAME_FIELD("kind", kind, enclosures), TEXT_FIELD("name", name));
#undef STRUCT

#define STRUCT struct unit
SHAPE(unit_shape, MAYBE_TEXT_FIELD("name", name), BOOL_FIELD("is_users", is_users),
      BOOL_FIELD("private_devices", private_devices),
      BOOL_FIELD("restricts_devices", restricts_devices),
      TEXTS_FIELD("allowed_devices", allowed_devices));
#undef STRUCT

#define STRUCT struct registered_driver
SHAPE(registered_shape, TEXT_FIELD("file", file), TEXT_FIELD("library", library),
      BOOL_FIELD("found", found), BOOL_FIELD("is_foreign", is_foreign),
      BOOL_FIELD("serves", serves), BOOL_FIELD("serves_gpu", serves_gpu));
#undef STRUCT

#define STRUCT struct view
SHAPE(view_shape, BOOL_FIELD("known", known), MAYBE_TEXT_FIELD("loader", loader),
      BOOL_FIELD("loader_is_driver", loader_is_driver), MAYBE_TEXT_FIELD("directory", directory),
      MAYBE_TEXT_FIELD("variable", variable), BOOL_FIELD("directory_is_own", directory_is_own),
      BOOL_FIELD("directory_exists", directory_exists),
      BOOL_FIELD("directory_needs_root", directory_needs_root),
      LIST_FIELD("drivers", drivers, registered_shape, MOST_ITEMS));
#undef STRUCT

#define STRUCT struct sight
SHAPE(sight_shape, BOOL_FIELD("known", known), BOOL_FIELD("by_kernel", by_kernel),
      TEXTS_FIELD("devices", devices), OPTIONAL_NUMBER_FIELD("gpus", gpus, UNSIGNED),
      TEXTS_FIELD("libraries", libraries), MAYBE_TEXT_FIELD("failure", failure));
#undef STRUCT

#define STRUCT struct need
SHAPE(need_shape, NAME_FIELD("kind", kind, need_kinds), TEXT_FIELD("path", path),
      BOOL_FIELD("used", used), BOOL_FIELD("is_newer", is_newer),
      OBJECT_FIELD("fault", fault, fault_shape), BOOL_FIELD("tried", tried),
      OBJECT_FIELD("file", file, file_shape));
#undef STRUCT

#define STRUCT struct setter
SHAPE(setter_shape, MAYBE_TEXT_FIELD("file", file), TEXTS_FIELD("lines", lines),
      BOOL_FIELD("whole_lines", whole_lines), BOOL_FIELD("needs_root", needs_root));
#undef STRUCT

#define STRUCT struct adjustment
SHAPE(adjustment_shape, NAME_FIELD("kind", kind, change_kinds), TEXT_FIELD("subject", subject),
      TEXT_FIELD("found", found), TEXT_FIELD("wanted", wanted), BOOL_FIELD("is_set", is_set),
      BOOL_FIELD("unsets", unsets), BOOL_FIELD("is_secret", is_secret),
      BOOL_FIELD("needs_root", needs_root), MAYBE_TEXT_FIELD("variable", variable),
      OBJECT_FIELD("setter", setter, setter_shape));
#undef STRUCT

#define STRUCT struct application
SHAPE(application_shape, NAME_FIELD("kind", kind, target_kinds), TEXT_FIELD("name", name),
      OPTIONAL_NUMBER_FIELD("pid", pid, UNSIGNED), POINTER_FIELD("run", run, command_run_shape),
      OBJECT_FIELD("program", program, program_shape),
      OBJECT_FIELD("account", account, account_shape),
      OBJECT_FIELD("enclosure", enclosure, enclosure_shape), OBJECT_FIELD("unit", unit, unit_shape),
      MAYBE_TEXT_FIELD("untried", untried), OBJECT_FIELD("view", view, view_shape),
      OBJECT_FIELD("shell_view", shell_view, view_shape), OBJECT_FIELD("sight", sight, sight_shape),
      OBJECT_FIELD("shell_sight", shell_sight, sight_shape),
      LIST_FIELD("needs", needs, need_shape, MOST_ITEMS),
      OBJECT_FIELD("with_groups", with_groups, sight_shape),
      LIST_FIELD("changes", changes, adjustment_shape, MOST_ITEMS),
      OBJECT_FIELD("with_changes", with_changes, sight_shape),
      MAYBE_TEXT_FIELD("clashing_library", clashing_library),
      OBJECT_FIELD("with_clash", with_clash, sight_shape));
#undef STRUCT

json_object *application_to_json(const struct application *application)
{
    return struct_to_json(&application_shape, application);
}

void add_application_json(json_object *root, const struct report *report)
{
    if (report->application)
        json_put(root, "application", application_to_json(report->application));
}

bool read_application(struct report *report, json_object *root)
{
    json_object *json = json_object_object_get(root, "application");
    if (!json)
        return true;
    report->application = arena_array(report->arena, 1, sizeof *report->application);
    return struct_from_json(report->arena, &application_shape, json, report->application);
}
