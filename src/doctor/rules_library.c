/* Rules about a driver's library: the first link that breaks between its file and its platform. */
#include "rules.h"

#include <string.h>

static struct lead *open_library_lead(struct inquiry *inquiry, enum finding_id id,
                                      const struct driver *driver, const char *complaint)
{
    struct lead *lead = open_lead(inquiry, id, STAKE_BROKEN, "%s %s", driver->path, complaint);
    concerns(lead, driver);
    if (icd_origin(&driver->file))
        add_evidence(lead, "named by %s", icd_origin(&driver->file));
    return lead;
}

static void explain_foreign(struct inquiry *inquiry, const struct driver *driver)
{
    const char *own = own_architecture(inquiry->arena);
    struct lead *lead = open_library_lead(inquiry, F_LIBRARY_WRONG_ARCHITECTURE, driver,
                                          "is built for another architecture");
    add_evidence(lead, "the library is %s, and this program is %s", driver->elf.architecture, own);
    /* A 32-bit entry beside a 64-bit one is for 32-bit programs. */
    if (inquiry->usable && !(lead->vendors & inquiry->unserved))
        lead->stake = STAKE_HARMLESS;
    else
        advise(lead, "install the driver's build for %s, or use programs that are %s", own,
               driver->elf.architecture);
}

static void explain_damaged(struct inquiry *inquiry, const struct driver *driver)
{
    enum elf_state state = driver->elf.state;
    struct lead *lead = open_library_lead(
        inquiry, state == ELF_UNREADABLE ? F_LIBRARY_LOAD_FAILS : F_LIBRARY_DAMAGED, driver,
        state == ELF_TRUNCATED ? "is cut short"
        : state == ELF_NOT_ELF ? "is not a library"
                               : "cannot be read");
    if (state == ELF_UNREADABLE) {
        add_evidence(lead, "%s", strerror(driver->elf.error));
        advise(lead, "let every user read it");
        add_command(lead, arena_printf(lead->arena, "sudo chmod a+r %s",
                                       shell_quoted(lead->arena, driver->path)));
        return;
    }
    advise(lead, "reinstall the driver's package");
    if (driver->failure) {
        add_evidence(lead, "%s, as it will in every OpenCL program",
                     failure_event(lead->arena, driver->failure));
        advise(lead, "reinstall the driver's package; until then, set its file aside");
        lead->stake = STAKE_FATAL;
        lead->goal = GOAL_NO_FAILURE;
        fix_by_edit(inquiry, lead, driver->disable, driver);
    }
}

static void explain_missing(struct inquiry *inquiry, const struct driver *driver)
{
    struct arena *arena = inquiry->arena;
    enum distribution distribution = inquiry->evidence->distribution;
    struct lead *lead = open_library_lead(
        inquiry, F_LIBRARY_DEPENDENCY_MISSING, driver,
        arena_printf(arena, "needs %s, which cannot be found", driver->missing.items[0].name));
    advise(lead, "install the package that has each missing library");
    EACH(missing, driver->missing) {
        if (missing->needed_by)
            add_evidence(lead, "%s is needed by %s", missing->name, missing->needed_by);
        else
            add_evidence(lead, "%s is loaded at run time, so ldd does not show it", missing->name);
        const char *command =
            install_command(arena, distribution, package_with_library(missing->name, distribution));
        if (missing->found_at) {
            add_evidence(lead, "it is in %s, where the linker does not look", missing->found_at);
            advise(lead, "tell the linker where the libraries are");
            command = arena_printf(
                arena, "echo %s | sudo tee -a /etc/ld.so.conf.d/opencl.conf && sudo ldconfig",
                shell_quoted(arena, missing->found_at));
        }
        if (command && !list_has(&lead->finding.commands, command))
            add_command(lead, command);
    }
    if (driver->failure)
        add_evidence(lead, "%s", failure_event(arena, driver->failure));
}

static void explain_load_error(struct inquiry *inquiry, const struct driver *driver,
                               const char *error)
{
    struct lead *lead;
    if (strstr(error, "version `") && strstr(error, "not found")) {
        lead =
            open_library_lead(inquiry, F_LIBRARY_DEPENDENCY_TOO_OLD, driver,
                              "needs a newer version of a library than the one that is picked up");
        advise(lead, "take the old copy's directory off LD_LIBRARY_PATH, or install the driver "
                     "where that copy comes from (a conda environment, say)");
    } else if (strstr(error, "executable stack")) {
        lead = open_library_lead(inquiry, F_LIBRARY_EXECUTABLE_STACK, driver,
                                 "wants an executable stack, which this system refuses");
        advise(lead, "upgrade the driver; until then, have glibc 2.41 or later allow it");
        add_command(lead, "export GLIBC_TUNABLES=glibc.rtld.execstack=2");
    } else {
        lead = open_library_lead(inquiry, F_LIBRARY_LOAD_FAILS, driver, "does not load");
        advise(lead, "reinstall the driver, in the build that is for this system");
    }
    add_evidence(lead, "%s", error);
}

static void explain_not_icd(struct inquiry *inquiry, const struct driver *driver, bool has_platform)
{
    struct lead *lead = open_library_lead(inquiry, F_LIBRARY_NOT_ICD, driver,
                                          "is not a driver that the loader can use");
    add_evidence(lead, has_platform ? "it has a platform, which the loader turns down; a loader "
                                      "wants cl_khr_icd and a function suffix"
                                    : "it loads, but does not offer clIcdGetPlatformIDsKHR through "
                                      "clGetExtensionFunctionAddress");
    advise(lead, "name the driver's real library; if this is a vendor's own libOpenCL, use it in "
                 "the loader's place, through LD_LIBRARY_PATH");
}

static void explain_vanishing(struct inquiry *inquiry, const struct driver *driver)
{
    const struct driver *other = driver->hidden_by;
    struct lead *lead = open_library_lead(inquiry, F_DRIVER_VANISHES, driver,
                                          "works by itself, but not beside another driver");
    add_evidence(lead, "%s", driver_state(inquiry->evidence, driver));
    if (other)
        add_evidence(lead, "it has no platform when %s (%s) is loaded first",
                     icd_origin(&other->file), other->path);
    if (other && *driver->hidden_because)
        add_evidence(lead, "%s", driver->hidden_because);
    advise(lead, "give a program that needs this driver no other, or remove the other");
    bool khronos = inquiry->evidence->registry.loader.kind == LOADER_KHRONOS;
    fix_by_variable(lead, "OCL_ICD_VENDORS", khronos ? "/dev/null" : driver->path);
    if (khronos)
        fix_by_variable(lead, "OCL_ICD_FILENAMES", driver->path);
}

void check_library(struct inquiry *inquiry, const struct driver *driver)
{
    const struct object *alone = driver->alone ? &driver->alone->root : NULL;
    uint64_t link = alone ? number_of(alone, P_DRIVER_LINK, LINK_PLATFORM) : LINK_PLATFORM;
    const char *error = alone ? text_of(alone, P_DRIVER_LINK, "") : "";
    bool has_platform_alone = driver->alone && driver->alone->platforms.count;
    bool has_hardware = inquiry->unserved & VENDOR_BIT(families[driver->family].vendor);
    if (driver->elf.state == ELF_FOREIGN)
        explain_foreign(inquiry, driver);
    else if (driver->elf.state != ELF_USABLE)
        explain_damaged(inquiry, driver);
    else if (driver->missing.count && (link == LINK_LOAD || has_hardware || driver->failure))
        explain_missing(inquiry, driver);
    else if (has_platform_alone && driver->origin == ORIGIN_REGISTERED)
        explain_vanishing(inquiry, driver);
    else if (link == LINK_LOAD ||
             (*error && inquiry->evidence->registry.loader.kind == LOADER_KHRONOS))
        explain_load_error(inquiry, driver, error);
    else if (link == LINK_ENTRY_POINT || (link == LINK_ACCEPTANCE && !has_platform_alone))
        explain_not_icd(inquiry, driver, link == LINK_ACCEPTANCE);
}
