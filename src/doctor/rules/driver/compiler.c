/* The rule about a file that the driver's compiler says it cannot find, and that is elsewhere. */
#include "driver.h"

struct draft *explain_named_file(struct consultation *consultation, const struct outcome *outcome)
{
    struct arena *arena = consultation->arena;
    EACH(file, outcome->observation.named_files) {
        if (!file->found_in || !file->sought_at)
            continue;
        struct draft *draft =
            add_draft(consultation, F_KERNEL_BUILD_FAILS, BROKEN,
                      "the driver's compiler looks for %s in the wrong place", file->name);
        add_evidence(draft, "it looks for it as %s", file->sought_at);
        add_evidence(draft, "it is in %s", file->found_in);
        if (!file->trusted) {
            advise(draft, "install the package that has it; other users can change that copy");
            return draft;
        }
        advise(draft, "link it to where the driver looks, or install a build of the driver that "
                      "is made for this system");
        add_action(
            draft,
            (struct action){ACTION_LINK_LIBRARY, .subject = file->sought_at,
                            .value = arena_printf(arena, "%s/%s", file->found_in, file->name),
                            .new_folder = folder_part(arena, file->sought_at), .needs_root = true});
        return draft;
    }
    return NULL;
}
