/* Sorts out the lines that pdsh, clush and `srun -l` interleave behind "node1: " or "0: ", and
 * those that Ansible and pssh put below a heading. */
#ifndef CLINFO_PASTE_MACHINES_H
#define CLINFO_PASTE_MACHINES_H

#include "labels.h"

struct machine_text {
    const char *name;            /* NULL for the lines that have none */
    struct text text;            /* without the name; the caller frees it */
    LIST(unsigned) line_numbers; /* in the whole text, from 1 */
    bool filtered;               /* the command that ran on all machines has left lines out */
};
typedef LIST(struct machine_text *) machine_texts;

/* Empty unless it tells of several machines. Else the first is the one with no name, and there
 * are more than MAX_RUNS others only if the text is past that limit. */
machine_texts split_by_machine(struct arena *arena, const label_index *labels, const char *text);

#endif
