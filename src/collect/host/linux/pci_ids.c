/* Names a PCI device. In pci.ids a vendor's line is "ID  NAME", and its devices' lines follow, each
 * the same after one tab. */
#include "linux.h"

#include <ctype.h>
#include <string.h>

enum { LARGEST_LIST = 8 << 20, ID_WIDTH = 6 };

static const char *model_in(struct arena *scratch, const char *list, unsigned vendor,
                            unsigned device)
{
    const char *heading = arena_printf(scratch, "\n%04x  ", vendor);
    const char *wanted = arena_printf(scratch, "\t%04x  ", device);
    const char *line = starts_with(list, heading + 1) ? list : strstr(list, heading);
    while (line && (line = strchr(line + 1, '\n')) && !isxdigit((unsigned char)line[1]))
        if (starts_with(line + 1, wanted))
            return line + 2 + ID_WIDTH;
    return NULL;
}

const char *pci_model(const struct host *host, unsigned vendor, unsigned device)
{
    static const char *const places[] = {"/usr/share/misc/pci.ids", "/usr/share/hwdata/pci.ids",
                                         "/usr/share/pci.ids"};
    struct arena scratch = {0};
    const char *model = NULL;
    for (size_t i = 0; i < COUNT_OF(places) && !model; i++) {
        const char *list =
            read_regular_file(&scratch, host_path(host, places[i]), LARGEST_LIST, NULL);
        model = list ? model_in(&scratch, list, vendor, device) : NULL;
    }
    model = model ? valid_utf8(host->arena, model, strcspn(model, "\r\n")) : "";
    arena_free(&scratch);
    return model;
}
