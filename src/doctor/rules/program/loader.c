/* Rules about a program that finds no loader, or none of the drivers that it could load. */
#include "../loader/loader.h"
#include "../calls/story.h"
#include "program.h"

#include <string.h>

static const char *development_package(const struct consultation *consultation)
{
    static const char *const names[DISTRIBUTION_COUNT + 1] = {
        [DEBIAN] = "ocl-icd-opencl-dev",
        [UBUNTU] = "ocl-icd-opencl-dev",
        [FEDORA] = "ocl-icd-devel",
        [ARCH] = "ocl-icd",
        [OPENSUSE] = "ocl-icd-devel",
        [ALPINE] = "opencl-icd-loader-dev",
        [DISTRIBUTION_COUNT] = "often ocl-icd-opencl-dev or ocl-icd-devel"};
    return names[distribution_of(&consultation->machine->system)];
}

/* One that is in its way, else one that the linker would find, else the first. */
static const struct sought_name *most_telling(const struct program *program)
{
    const struct sought_name *best = program->sought.items;
    EACH(sought, program->sought) {
        if (sought->fault.code != FAULT_MISSING)
            return sought;
        best = sought->searched && !best->searched ? sought : best;
    }
    return best;
}

static void advise_link(struct consultation *consultation, struct draft *draft,
                        const struct sought_name *sought, const char *loader)
{
    struct arena *arena = draft->arena;
    bool is_there = sought->fault.code != FAULT_MISSING;
    if (is_there)
        advise(draft, "put a link to the system's loader in that file's place");
    else if (sought->searched && strcmp(sought->name, "libOpenCL.so") == 0)
        advise(draft,
               "only the loader's development package (%s) has that name: install it, or make the "
               "link yourself; the program should open libOpenCL.so.1",
               development_package(consultation));
    else
        advise(draft, "link the system's loader to where it looks");
    add_action(
        draft,
        (struct action){ACTION_LINK_LOADER, .subject = sought->path, .value = loader,
                        .kept_as = is_there ? arena_printf(arena, "%s~", sought->path) : NULL,
                        .new_folder =
                            sought->searched || is_there ? NULL : folder_part(arena, sought->path),
                        .needs_root = true});
    /* Only the program itself could show that it then takes the link. */
    const struct outcome *own = target_outcome(consultation);
    if (own && usable_in(own))
        add_evidence(draft, "with that loader it would get %s",
                     outcome_text(arena, own, DEPTH_LIST));
}

bool check_lacking_functions(struct consultation *consultation)
{
    enum { LINKERS_STATUS = 127 };
    const struct application *application = consultation->report->application;
    const struct program *program = &application->program;
    const struct command_run *run = application->run;
    /* Under lazy binding, a function that is never called is not missed. */
    if (!run || !program->lacking.count || !program->loader ||
        !(run->status == LINKERS_STATUS ||
          (program->use != USE_ASKED && (program->failed || run->said_topics.trouble))))
        return false;
    struct draft *draft =
        add_draft(consultation, F_APPLICATION_OWN_LOADER, FATAL,
                  "%s needs %s, and its libOpenCL is too old to have that",
                  target_title(consultation->arena, application), program->lacking.items[0]);
    add_evidence(draft, "it uses %s", loader_text(draft->arena, program));
    add_evidence(draft, "that lacks %s", joined(draft->arena, &program->lacking, ", "));
    quote_its_lines(application, draft);
    const struct loader_facts *in_shell = &consultation->machine->registry.loader;
    const struct loader_facts *other =
        in_shell->path && strcmp(in_shell->path, program->loader) != 0
            ? in_shell
            : other_real_loader(consultation->machine);
    advise(draft,
           "install a newer loader, such as ocl-icd, or build the program for an older OpenCL");
    if (other && program->source != SOURCE_SYSTEM) {
        advise(draft, "have it use the system's loader, %s, if that is newer", other->path);
        add_action(draft, preloading(consultation->machine, other));
    }
    return true;
}

void check_sought_loader(struct consultation *consultation)
{
    const struct application *application = consultation->report->application;
    const struct program *program = &application->program;
    const char *loader = application->view.loader;
    /* Where there is no loader under any name, other rules have more to say. */
    if (program->use != USE_SOUGHT || !program->sought.count || program->is_foreign || !loader)
        return;
    const struct sought_name *sought = most_telling(program);
    struct draft *draft = add_draft(consultation, F_APPLICATION_LOADER_NOT_FOUND, FATAL,
                                    "%s looks for %s, and finds no OpenCL loader there",
                                    target_title(consultation->arena, application),
                                    sought->searched ? sought->name : sought->path);
    EACH(each, program->sought)
        add_evidence(draft, "%s: %s",
                     each->searched && each->fault.code == FAULT_MISSING ? each->name : each->path,
                     each->fault.code ? each->fault.text : "the linker turns it down");
    add_evidence(draft, "the loader is %s", loader);
    if (strcmp(sought->path, loader) != 0)
        advise_link(consultation, draft, sought, loader);
}

static bool has_loaded_a_driver_like_ours(const struct application *application)
{
    const struct program *program = &application->program;
    bool has_all_gpu_drivers = true;
    EACH(driver, application->shell_view.drivers)
        has_all_gpu_drivers &= !driver->serves_gpu || list_has(&program->drivers, driver->library);
    if (program->nodes.count || (usable_gpus_in(&application->in_shell) && has_all_gpu_drivers))
        return true;
    /* Its own build of a driver may be registered under another name. */
    EACH(loaded, program->drivers) {
        bool is_ours = false;
        EACH(driver, application->shell_view.drivers)
            is_ours |=
                driver->found && !driver->is_foreign && strcmp(driver->library, *loaded) == 0;
        if (!is_ours)
            return true;
    }
    return !usable_gpus_in(&application->in_shell) && program->drivers.count;
}

void check_architecture(struct consultation *consultation)
{
    struct arena *arena = consultation->arena;
    const struct application *application = consultation->report->application;
    const struct program *program = &application->program;
    if (!program->is_foreign || program->use == USE_NONE ||
        has_loaded_a_driver_like_ours(application))
        return;
    bool lacks_loader = program->use == USE_SOUGHT;
    struct draft *draft = add_draft(
        consultation, F_APPLICATION_ARCHITECTURE, FATAL, "%s is built for %s, and the %s for %s",
        target_title(arena, application), program->architecture,
        lacks_loader ? "loader and the drivers" : "drivers", consultation->machine->system.program);
    EACH(sought, program->sought)
        add_evidence(draft, "it found no %s that it can load", sought->name);
    EACH(driver, application->shell_view.drivers)
        if (driver->serves && !list_has(&program->drivers, driver->library))
            add_evidence(draft, "%s names %s, which it did not load", driver->file,
                         driver->library);
    compare_devices(consultation, draft);
    advise(draft,
           "use a build of the program for %s, or install the %s for %s too (Debian's packages "
           "end in :i386 or :armhf, and Fedora's in .i686); an .icd file that names its library "
           "with no folder serves both",
           consultation->machine->system.program,
           lacks_loader ? "loader (ocl-icd) and the driver" : "driver", program->architecture);
}

static void advise_on_enclosed_drivers(struct draft *draft, const struct enclosure *enclosure)
{
    if (enclosure->kind == ENCLOSURE_FLATPAK) {
        advise(draft,
               "a Flatpak cannot load the host's drivers: it needs its runtime's extension "
               "for this GPU (org.freedesktop.Platform.GL.*), which for NVIDIA must have the "
               "host's version; or use a build that is not a Flatpak");
        add_action(draft, (struct action){ACTION_RUN, .subject = "flatpak update"});
    } else if (enclosure->kind == ENCLOSURE_SNAP) {
        advise(draft, "a snap has only the drivers that it brings, and NVIDIA's through the opengl "
                      "interface; if that is not enough, use a build that is not a snap");
        remedy_as_root(draft, arena_printf(draft->arena, "snap connect %s:opengl",
                                           shell_quoted(draft->arena, enclosure->name)));
    } else if (enclosure->kind == ENCLOSURE_CONTAINER) {
        advise(
            draft,
            "install the loader (ocl-icd) and the GPU's OpenCL driver in the container's "
            "image; NVIDIA's comes with the engine's option for GPUs, but its nvidia.icd does not");
    } else {
        advise(draft, "take away the mount that hides it; in a unit, see InaccessiblePaths=, "
                      "TemporaryFileSystem= and ProtectHome=");
    }
}

void check_enclosed_drivers(struct consultation *consultation)
{
    const struct application *application = consultation->report->application;
    const struct loader_view *view = &application->view;
    bool is_untried = application->untried;
    if (!application->enclosure.kind || !view->known || view->loader_is_driver ||
        application->program.nodes.count || (is_untried && view->variable) ||
        (!is_untried &&
         (!loses_what_matters(consultation) || find_cure(consultation).actions.count)))
        return;
    bool has_none = !view->loader || !has_driver(view, NULL);
    string_list lacking = {0};
    EACH(driver, application->shell_view.drivers)
        if (has_none ? driver->serves : driver->serves_gpu && !has_driver(view, driver->library))
            LIST_ADD(consultation->arena, lacking, driver->library);
    if (!lacking.count)
        return;
    struct draft *draft = add_draft(
        consultation, F_APPLICATION_SANDBOX, has_none || !is_untried ? FATAL : DOUBTFUL,
        "%s runs in %s, which lacks %s", target_title(consultation->arena, application),
        enclosure_text(application->enclosure.kind),
        view->loader ? "this shell's OpenCL driver" : "the OpenCL loader, libOpenCL.so.1");
    add_evidence(draft, "this shell's devices come from %s", joined(draft->arena, &lacking, ", "));
    if (view->directory && !view->drivers.count)
        add_evidence(draft, "there, %s %s", view->directory,
                     view->directory_exists ? "has no .icd file" : "does not exist");
    EACH(driver, view->drivers)
        add_evidence(draft, "there, %s names %s%s", driver->file, driver->library,
                     driver->found ? "" : ", which is not found");
    compare_devices(consultation, draft);
    advise_on_enclosed_drivers(draft, &application->enclosure);
}
