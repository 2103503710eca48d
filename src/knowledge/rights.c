/* What may be opened to other users to mend OpenCL, and what gives away far more than a GPU. */
#include "clinfo/knowledge.h"

#include <string.h>

bool is_installed_software(const char *path)
{
    /* The nodes in /dev/dri keep their own modes. */
    return matches_one_of("/usr/* /opt /opt/* /lib*/* /etc/OpenCL /etc/OpenCL/* /dev/dri", path) &&
           !strstr(path, "/..") && !matches_one_of("*.key *.pem *.lic *secret* *passw*", path);
}

bool is_systems_node(const char *path)
{
    const char *node = strstr(path, "/dev/");
    return node && matches_one_of("cpu/* cpu_dma_latency sd[a-z]* vd[a-z]* xvd* nvme* mmcblk* dm-* "
                                  "md[0-9]* loop* sg[0-9]* mtd* mapper/* disk/* tty* console kmsg "
                                  "input/* uinput hidraw* bus/usb/* tpm* snapshot nvram watchdog* "
                                  "kvm i2c-* ipmi*",
                                  node + strlen("/dev/"));
}

bool is_powerful_group(const char *name)
{
    return name &&
           has_word("root wheel sudo admin adm disk kmem shadow docker lxd input tty", name);
}
