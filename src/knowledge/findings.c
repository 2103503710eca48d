/* The findings' ids and causes. */
#include "clinfo/knowledge.h"

const struct finding_kind finding_kinds[] = {
#define FINDING(name, id, cause) {id, cause},
#include "clinfo/findings.def"
#undef FINDING
};
