/* Joins the machine's drivers and GPUs to what Windows has to say of them. */
#include "windows_rules.h"

const struct windows_facts *windows_of(const struct consultation *consultation)
{
    static const struct windows_facts blank = {.system_folder = "System32"};
    return consultation->machine->windows ? consultation->machine->windows : &blank;
}

const struct registration *registration_of(const struct consultation *consultation,
                                           const struct driver_case *driver)
{
    static const struct registration blank = {
        .key = "", .name = "", .device = "", .passed_over = PASSED_ADAPTER_ABSENT};
    const registration_list *list = &windows_of(consultation)->registrations;
    size_t index = (size_t)(driver - consultation->drivers.items);
    return index < list->count ? &list->items[index] : &blank;
}

const struct adapter *adapter_of_gpu(const struct consultation *consultation, const struct gpu *gpu)
{
    static const struct adapter blank = {.key = "", .provider = ""};
    const struct windows_facts *windows = windows_of(consultation);
    size_t index = (size_t)(gpu - consultation->machine->gpus.items);
    return index < windows->adapters.count ? &windows->adapters.items[index] : &blank;
}

bool is_of_an_adapter(const struct registration *registration)
{
    return registration->source == SOURCE_ADAPTER || registration->source == SOURCE_ADAPTER_32;
}

gpu_set adapters_for(const struct consultation *consultation, const struct driver_case *driver)
{
    const struct registration *registration = registration_of(consultation, driver);
    gpu_set own = 0;
    EACH(gpu, consultation->machine->gpus)
        if (is_of_an_adapter(registration) &&
            equal_ignoring_case(registration->key, adapter_of_gpu(consultation, gpu)->key))
            own |= GPU_BIT(consultation->machine, gpu);
    return own ? own : gpus_for(consultation, driver);
}

struct draft *add_dll_draft(struct consultation *consultation, enum finding_id id,
                            enum impact impact, struct driver_case *driver, const char *summary)
{
    const struct registration *registration = registration_of(consultation, driver);
    struct draft *draft = add_draft(consultation, id, impact, "%s", summary);
    draft->subject = registration->dll.path;
    draft->blocked = adapters_for(consultation, driver);
    draft->blocks_cpu_driver = !families[driver->family].needs_gpu;
    if (is_of_an_adapter(registration))
        add_evidence(draft, "named by the driver key of %s, %s", registration->device,
                     registration->key);
    else if (registration->source != SOURCE_SEARCH)
        add_evidence(draft, "named in %s", registration->key);
    driver->explained = true;
    return draft;
}
