#include "clinfo/calls.h"
#include "clinfo/call_record.h"
#include "clinfo/request.h"

#include <string.h>

bool saw_all_calls(const struct calls *calls)
{
    return calls && !calls->unavailable && !calls->unseen;
}

const uint64_t *number_named(const number_list *numbers, const char *name)
{
    EACH(number, *numbers)
        if (strcmp(number->name, name) == 0)
            return &number->value;
    return NULL;
}

uint64_t kernels_launched(const struct process_calls *process)
{
    uint64_t kernels = 0;
    EACH(device, process->devices)
        kernels += device->kernels;
    return kernels;
}

shown_device_list shown_devices(const struct report *report, const struct request *request)
{
    LIST(uint64_t) earlier = {0};
    shown_device_list shown = {0};
    EACH(platform, report->platforms)
        EACH(device, platform->online) {
            struct shown_device names = {text_of(&platform->object, P_CL_PLATFORM_NAME, ""),
                                         text_of(&device->object, P_CL_DEVICE_NAME, ""), 0};
            uint64_t hash = hash_of_names(names.platform, names.name);
            if (request_keeps_device(request, platform, device)) {
                EACH(other, earlier)
                    names.twin += *other == hash;
                LIST_ADD(report->arena, shown, names);
            }
            LIST_ADD(report->arena, earlier, hash);
        }
    return shown;
}
