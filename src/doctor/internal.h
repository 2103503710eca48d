/* What the doctor's own parts share. Unlike the rules, these reach the machine. */
#ifndef CLINFO_DOCTOR_INTERNAL_H
#define CLINFO_DOCTOR_INTERNAL_H

#include "rules/rules.h"

/* experiments.c */
/* Adds each wanted experiment to the machine, with its outcome. */
void run_experiments(const struct wants *wants, struct machine *machine,
                     const struct isolation *isolation);
void end_progress(const struct machine *machine, const struct isolation *isolation);

/* digest.c: the "host" part of a saved report. */
struct host_summary *summarize_host(const struct consultation *consultation);

#endif
