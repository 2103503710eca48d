/* Rules about .icd files, and about drivers that have none. */
#ifndef CLINFO_RULES_REGISTRATION_H
#define CLINFO_RULES_REGISTRATION_H

#include "../rules.h"

void check_registrations(struct consultation *consultation);
void check_unregistered_drivers(struct consultation *consultation);
void check_duplicates(struct consultation *consultation);

#endif
