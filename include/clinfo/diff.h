/* What changed between two reports. Whatever either does not know is no difference. */
#ifndef CLINFO_DIFF_H
#define CLINFO_DIFF_H

#include "clinfo/request.h"

/* The loader, a platform or a device, on one side. `object` is NULL where it is absent. */
struct side {
    const struct object *object;
    const struct platform *platform;
    const struct device *device;
};

/* A row that differs. For a set, the lists say how, and are not both empty. */
struct change {
    enum prop_id id;
    string_list added;
    string_list removed;
};

struct difference {
    enum scope scope;
    struct side old;
    struct side new;
    LIST(struct change) changes; /* empty when the thing was added or removed */
};
typedef LIST(struct difference) difference_list;

difference_list compare_reports(const struct report *old, const struct report *new,
                                const struct request *request);

/* For each old device, the index of the same device among the new, or NOWHERE. */
int *match_devices(struct arena *arena, const chosen_list *old, const chosen_list *new);

#endif
