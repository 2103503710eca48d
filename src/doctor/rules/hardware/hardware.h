/* Rules that start from the machine's GPUs. */
#ifndef CLINFO_RULES_HARDWARE_H
#define CLINFO_RULES_HARDWARE_H

#include "../rules.h"

void check_gpus(struct consultation *consultation);
void check_unserved_gpus(struct consultation *consultation);
void quote_kernel_log(struct consultation *consultation);

/* Each of these returns its draft, or NULL if it does not fit. */

/* kernel_log.c */
struct draft *explain_from_kernel_log(struct consultation *consultation, const struct gpu *gpu);

/* vendors.c */
/* What is certain of this GPU, whatever is installed. */
struct draft *check_vendor_limits(struct consultation *consultation, const struct gpu *gpu);
/* What the versions and the kernel's own files show. */
struct draft *check_vendor_facts(struct consultation *consultation, const struct gpu *gpu);
/* What is known to happen with this maker's driver. */
struct draft *guess_by_vendor(struct consultation *consultation, const struct gpu *gpu);

#endif
