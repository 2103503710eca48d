/* Settles each draft's severity, and puts the findings in order. */
#include "rules.h"

#include <string.h>

static bool costs_a_gpu(const struct consultation *consultation, const struct draft *draft)
{
    return ((draft->blocked | draft->gained) & consultation->unserved) || draft->gains_first_gpu;
}

enum severity severity_of(const struct consultation *consultation, const struct draft *draft)
{
    bool costs_the_only =
        !consultation->usable && (draft->blocks_cpu_driver || draft->gains_device);
    if (draft->gravity == HARMLESS || draft->gravity == DOUBTFUL)
        return draft->gravity == HARMLESS ? SEVERITY_NOTE : SEVERITY_WARNING;
    if (draft->gravity == FATAL || costs_a_gpu(consultation, draft) || costs_the_only ||
        (draft->gravity == BROKEN && draft->gains_device))
        return SEVERITY_ERROR;
    return draft->gravity == BROKEN ? SEVERITY_WARNING : SEVERITY_NOTE;
}

bool has_error(const struct consultation *consultation)
{
    EACH(each, consultation->drafts)
        if (!(*each)->dropped && severity_of(consultation, *each) == SEVERITY_ERROR)
            return true;
    return false;
}

/* First comes what stops every program or costs a GPU that has a driver. Within a rank the rules'
 * order stands, which is the order in which causes must be mended. */
static int rank_of(const struct consultation *consultation, const struct draft *draft)
{
    bool stops_all =
        draft->stops_programs || draft->goal == GOAL_NO_FAILURE || draft->id <= F_LOADER_FAILS;
    bool can_be_mended = draft->id != F_NO_VENDOR_DRIVER;
    bool leads =
        stops_all || (costs_a_gpu(consultation, draft) && can_be_mended) || draft->gains_a_gpu;
    return 2 * (int)severity_of(consultation, draft) + !leads;
}

static bool same_texts(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "") == 0;
}

/* Eight GPUs that lack the same thing are one finding, which names them all. */
static bool absorbs(struct draft *first, const struct draft *second)
{
    struct arena *arena = first->arena;
    if (first->dropped || first->id != second->id || first->gravity != second->gravity ||
        !first->blocked || first->edit.path || second->edit.path ||
        !same_texts(first->finding.summary, second->finding.summary) ||
        !same_texts(first->finding.advice, second->finding.advice) ||
        !same_texts(joined(arena, &first->finding.commands, "\n"),
                    joined(arena, &second->finding.commands, "\n")))
        return false;
    first->blocked |= second->blocked;
    EACH(line, second->finding.evidence)
        add_evidence(first, "%s", *line);
    return true;
}

static void merge_alike(const struct consultation *consultation)
{
    EACH(each, consultation->drafts)
        for (struct draft **earlier = consultation->drafts.items;
             earlier < each && (*each)->blocked && !(*each)->dropped; earlier++)
            (*each)->dropped = absorbs(*earlier, *each);
}

struct diagnosis *conclude(const struct consultation *consultation, repair_list *repairs)
{
    struct arena *arena = consultation->arena;
    struct diagnosis *diagnosis = arena_array(arena, 1, sizeof *diagnosis);
    merge_alike(consultation);
    for (int rank = 0; rank < 2 * SEVERITY_COUNT; rank++) {
        EACH(each, consultation->drafts) {
            struct draft *draft = *each;
            if (draft->dropped || rank_of(consultation, draft) != rank)
                continue;
            draft->finding.severity = severity_of(consultation, draft);
            LIST_ADD(arena, diagnosis->findings, draft->finding);
            if (draft->edit_suffices && draft->edit.path &&
                draft->finding.severity != SEVERITY_NOTE)
                LIST_ADD(arena, *repairs,
                         (struct repair){&draft->finding, draft->edit, draft->goal});
        }
    }
    string_list lines = account_of(consultation);
    EACH(line, lines)
        LIST_ADD(arena, diagnosis->checked, (struct check){CHECK_FACT, *line});
    diagnosis->ran_no_kernel = !kernels_that_ran(consultation);
    if (find_draft(consultation, F_APPLICATION_FAILED, NULL))
        diagnosis->doubt = "the program failed, and no cause was found";
    settle_health(diagnosis);
    diagnosis->next_command = consultation->next_command;
    return diagnosis;
}
