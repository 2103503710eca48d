/* Rules about libOpenCL, its layers and its variables. */
#ifndef CLINFO_RULES_LOADER_H
#define CLINFO_RULES_LOADER_H

#include "../rules.h"

void check_loader(struct consultation *consultation);
void check_layers(struct consultation *consultation);
void check_variables(struct consultation *consultation);
void check_loader_last(struct consultation *consultation);

/* loader.c: a failure that no driver and no .icd file is to blame for, or NULL. */
const struct failure *loader_failure(const struct consultation *consultation);

#endif
