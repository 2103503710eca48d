/* What --fix did. */
#include "clinfo/mode_json.h"

void add_changes_json(json_object *root, const repair_list *repairs)
{
    static const char *const fate_names[] = {"planned", "applied", "undone", "failed"};
    json_object *array = json_put_array(root, "changes");
    EACH(repair, *repairs) {
        json_object *json = json_append_object(array);
        json_put_text(json, "finding", repair->finding.id);
        json_put_text(json, "file", repair->edit.subject);
        json_put_text(json, "library", repair->edit.value);
        json_put_text(json, "kept_as", repair->edit.kept_as);
        json_put_text(json, "state", fate_names[repair->fate]);
        json_put_text(json, "reason", repair->reason);
        json_put(json, "undo", json_texts(&repair->undo));
    }
}
