/* The cases of --compare, until it describes a document. */
#ifndef CLINFO_JUNIT_H
#define CLINFO_JUNIT_H

#include "clinfo/document.h"

struct junit {
    struct arena *arena;
    LIST(struct test_case) cases;
};

void junit_add(struct junit *junit, struct test_case test_case);

#endif
