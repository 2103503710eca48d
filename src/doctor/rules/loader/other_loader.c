/* Fixes that bring another loader into use. */
#include "loader.h"

#include <string.h>

void advise_reinstalling_loader(const struct consultation *consultation, struct draft *draft)
{
    const char *package =
        packages[SOFTWARE_LOADER].names[distribution_of(&consultation->machine->system)];
    if (package)
        add_action(draft, (struct action){ACTION_REINSTALL_PACKAGE, .subject = package});
}

const struct loader_facts *other_real_loader(const struct machine *machine)
{
    const char *in_use = machine->registry.loader.path;
    const struct loader_facts *found = NULL;
    EACH(loader, machine->loaders)
        if (loader->path && !(in_use && strcmp(loader->path, in_use) == 0) &&
            loader->binary.state == BINARY_USABLE &&
            (loader->kind == LOADER_OCL_ICD || loader->kind == LOADER_KHRONOS))
            found = loader;
    return found;
}

struct action preloading(const struct machine *machine, const struct loader_facts *loader)
{
    return (struct action){ACTION_PRELOAD_LOADER, .subject = "LD_PRELOAD", .value = loader->path,
                           .was = machine_variable(machine, "LD_PRELOAD")};
}

void try_loader(struct consultation *consultation, struct draft *draft, struct action change)
{
    add_action(draft, change);
    if (try_remedy(consultation, draft) || !draft->finding.outcome)
        return;
    add_evidence(draft, "tried with %s: %s", change.value, draft->finding.outcome);
    draft->finding.outcome = NULL;
    draft->finding.actions.count = 0;
}
