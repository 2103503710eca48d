#include "clinfo/calls.h"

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
