/* What the parts of the Linux host share. */
#ifndef CLINFO_HOST_LINUX_H
#define CLINFO_HOST_LINUX_H

#include "../unix/unix.h"

/* Debian's name for this program's architecture, such as "x86_64-linux-gnu". */
const char *own_multiarch(void);
/* Such as "ld-musl-x86_64", or NULL if this program is linked with another C library. */
const char *own_musl_name(struct arena *arena);
string_list cached_places(struct host *host, const char *name);

struct found_gpu {
    struct gpu gpu;
    const char *sysfs; /* its directory, or NULL */
};
typedef LIST(struct found_gpu) found_gpu_list;
found_gpu_list find_gpus(const struct host *host, const struct machine *machine);
/* After the GPUs and their kernel drivers are known. */
void survey_modules(const struct host *host, struct machine *machine);
/* From the machine's pci.ids; "" if there is none, or it lacks the device. */
const char *pci_model(const struct host *host, unsigned vendor, unsigned device);

#endif
