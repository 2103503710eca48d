/* What --diff and --compare share. */
#ifndef CLINFO_CLI_FOCUS_H
#define CLINFO_CLI_FOCUS_H

#include "source.h"

#include "clinfo/comparison_json.h"
#include "clinfo/print_comparison.h"

/* From -d, --select, --get and --ignore. False after a complaint. */
bool choose_focus(struct command *command, bool one_machine, struct focus *focus);
/* Diagnoses a file that has no diagnosis, if it may tell of something that went wrong. */
void find_errors(const struct focus *focus, struct report *report);

#endif
