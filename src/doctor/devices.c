/* What the rules need to know of devices and drivers, and how they put it in words. */
#include "rules.h"

#include <string.h>

bool is_usable(const struct device *device)
{
    /* A Mali blob with no kernel driver lists a device that cannot even give its name. */
    const struct answer *kernel =
        answer_of(&device->object, P_CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
    bool cannot_build = answer_failed(kernel) && !kernel->forced &&
                        kernel->error != ERROR_INVALID_VALUE &&
                        kernel->error != ERROR_DEVICE_NOT_AVAILABLE;
    return !answer_failed(answer_of(&device->object, P_CL_DEVICE_NAME)) &&
           number_of(&device->object, P_CL_DEVICE_AVAILABLE, true) && !cannot_build;
}

unsigned gpu_bit(const struct device *device)
{
    const struct object *object = &device->object;
    /* Oclgrind, a simulator, claims to be both. */
    if ((number_of(object, P_CL_DEVICE_TYPE, 0) & (TYPE_GPU | TYPE_CPU)) != TYPE_GPU)
        return 0;
    return VENDOR_BIT(vendor_of_device(number_of(object, P_CL_DEVICE_VENDOR_ID, 0),
                                       text_of(object, P_CL_DEVICE_VENDOR, ""),
                                       text_of(object, P_CL_DEVICE_NAME, "")));
}

size_t usable_devices(const struct report *report)
{
    size_t count = 0;
    EACH(platform, report->platforms)
        EACH(device, platform->online)
            count += !platform->is_null && is_usable(device);
    return count;
}

static const char *name_of(const struct object *object)
{
    return text_of(object, scope_start(object->scope), "(no name)");
}

static size_t count_named(const struct platform *platform, const char *name)
{
    size_t count = 0;
    EACH(device, platform->online)
        count += strcmp(name_of(&device->object), name) == 0;
    return count;
}

const char *devices_text(struct arena *arena, const struct platform *platform,
                         const struct report *known, unsigned *vendors)
{
    string_list names = {0};
    string_list parts = {0};
    EACH(device, platform->online) {
        const char *name = name_of(&device->object);
        if (list_has(&names, name) || (known && !is_usable(device)))
            continue;
        LIST_ADD(arena, names, name);
        size_t count = count_named(platform, name);
        size_t had = 0;
        for (size_t i = 0; known && i < report_platform_count(known); i++)
            if (strcmp(name_of(&known->platforms.items[i].object), name_of(&platform->object)) == 0)
                had += count_named(&known->platforms.items[i], name);
        if (count <= had)
            continue;
        LIST_ADD(arena, parts,
                 count - had > 1 ? arena_printf(arena, "%zu x %s", count - had, name) : name);
        if (vendors)
            *vendors |= gpu_bit(device);
    }
    return joined(arena, &parts, ", ");
}

static const char *platform_state(struct arena *arena, const struct platform *platform)
{
    return arena_printf(arena, "%s, with %s", name_of(&platform->object),
                        platform->online.count ? devices_text(arena, platform, NULL, NULL)
                                               : "no devices");
}

static const char *state_alone(struct arena *arena, const struct report *alone)
{
    const struct answer *link = value_of(&alone->root, P_DRIVER_LINK);
    if (alone->platforms.count)
        return arena_printf(arena, "by itself gives %s",
                            platform_state(arena, alone->platforms.items));
    if (alone->failures.count)
        return failure_event(arena, alone->failures.items);
    if (!link || link->count < 2 || link->numbers[0] == LINK_ACCEPTANCE)
        return "loads, but the loader does not accept it";
    if (link->numbers[0] != LINK_PLATFORM)
        return link->numbers[0] == LINK_LOAD ? "does not load"
                                             : "loads, but has no ICD entry point";
    int error = (int32_t)link->numbers[1];
    return arena_printf(arena, "loads, and has no platform (%s)",
                        error ? opencl_error_name(error) : "it lists none");
}

const char *driver_state(const struct evidence *evidence, const struct driver *driver)
{
    struct arena *arena = evidence->arena;
    if (driver->file.problem)
        return "the file is not usable";
    if (driver->platform)
        return platform_state(arena, driver->platform);
    if (!driver->path)
        return "its library is not found";
    if (driver->elf.state != ELF_USABLE)
        return driver->elf.state == ELF_FOREIGN
                   ? arena_printf(arena, "built for %s", driver->elf.architecture)
                   : "its library is damaged";
    if (driver->alone)
        return state_alone(arena, driver->alone);
    if (driver->failure)
        return failure_event(arena, driver->failure);
    return driver->same_as   ? "registered already"
           : driver->trusted ? "not tried"
                             : "not tried, as others can write to it";
}

const char *loader_word(enum loader_kind kind)
{
    static const char *const words[] = {[LOADER_UNKNOWN] = "none",
                                        [LOADER_OCL_ICD] = "ocl-icd",
                                        [LOADER_KHRONOS] = "Khronos",
                                        [LOADER_VENDOR] = "vendor"};
    return words[kind];
}

const struct driver *installed(const struct evidence *evidence, enum family family)
{
    EACH(driver, evidence->drivers)
        if (driver->family == family && driver->path && driver->elf.state != ELF_FOREIGN)
            return driver;
    return NULL;
}
