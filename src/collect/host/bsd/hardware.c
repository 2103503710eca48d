/* The doctor knows no GPUs and no kernel messages on these systems. */
#include "bsd.h"

#include <errno.h>

void survey_hardware(struct host *host, struct machine *machine)
{
    (void)host, (void)machine;
}

void read_kernel_log(const struct host *host, struct machine *machine)
{
    machine->kernel_log.asked = true;
    machine->kernel_log.fault = fault_of(host->arena, ENOSYS);
}
