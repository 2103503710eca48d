/* The names that conditions take, as --list-props tells of them. */
#ifndef CLINFO_VOCABULARY_H
#define CLINFO_VOCABULARY_H

#include "clinfo/runs.h"

/* Such as "size" or "list". */
const char *type_word(const struct prop *prop);
/* The OpenCL version and the extensions, any of which opens the gate. */
string_list gate_openers(struct arena *arena, const struct gate *gate);

/* The results that conditions take, beside the properties. */
struct result_name {
    const char *name;
    const char *type; /* "boolean", or a figure's unit */
    const char *meaning;
};
typedef LIST(struct result_name) result_name_list;
result_name_list result_names(struct arena *arena);

#endif
