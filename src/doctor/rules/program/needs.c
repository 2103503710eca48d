/* Rules about device nodes and drivers' files that this shell's devices need, and a target cannot
 * open. */
#include "program.h"

#include <string.h>

static bool is_closed(const struct application *target, const struct need *need)
{
    /* Another view of the file system may have drivers of its own. */
    if (need->kind == NEED_FILE)
        return need->fault.code == FAULT_DENIED && !target->view.directory_is_own;
    return need->fault.code && !list_has(&target->program.nodes, need->path);
}

static bool costs_a_device(struct consultation *consultation, const struct need *need)
{
    const struct application *target = consultation->where.target;
    if (!target->untried)
        return loses_what_matters(consultation) &&
               (need->used ||
                (usable_gpus_in(&target->in_shell) && !find_cure(consultation).actions.count));
    bool any_in_use = false;
    bool reaches_one = target->program.nodes.count;
    EACH(other, target->needs) {
        any_in_use |= other->kind == NEED_NODE && other->used;
        reaches_one |= other->kind == NEED_NODE && !other->fault.code &&
                       starts_with(last_part(other->path), "renderD") &&
                       starts_with(last_part(need->path), "renderD");
    }
    return !reaches_one && (need->used || !any_in_use);
}

static struct draft *explain_file(struct consultation *consultation, const struct need *need)
{
    const struct file_facts *file = &need->file;
    struct draft *draft = add_draft(consultation, F_APPLICATION_FILE_DENIED, FATAL,
                                    "%s may not read a file that the driver needs",
                                    target_title(consultation->arena, consultation->where.target));
    bool is_on_the_way = strcmp(file->path, need->path) != 0;
    add_evidence(draft, "%s: %s", file_text(draft->arena, file), need->fault.text);
    advise(draft, "let all accounts reach it, or install the driver where they can");
    remedy_by_mode(draft,
                   is_on_the_way        ? "o+x"
                   : file->is_directory ? "o+rx"
                                        : "o+r",
                   file->path, true);
    return draft;
}

static struct draft *explain_need(struct consultation *consultation, const struct need *need)
{
    enum fault_code code = need->fault.code;
    struct file_facts node = need->file;
    node.path = need->path;
    node.fault = need->fault;
    if (need->kind == NEED_FILE || (code == FAULT_DENIED && need->file.is_directory))
        return explain_file(consultation, need);
    return code == FAULT_MISSING || code == FAULT_NOT_PERMITTED
               ? explain_hidden_node(consultation, &node)
               : explain_node(consultation, NULL, &node);
}

void check_needs(struct consultation *consultation)
{
    const struct application *target = consultation->where.target;
    size_t first = consultation->drafts.count;
    EACH(need, target->needs) {
        if (!is_closed(target, need))
            continue;
        struct draft *draft = explain_need(consultation, need);
        draft->impact = costs_a_device(consultation, need) ? FATAL : HARMLESS;
        if (!need->tried)
            add_evidence(draft, "that was reasoned from owners, modes and settings, and not tried");
        /* One cause, with all the needs that it accounts for. */
        for (size_t i = first; consultation->drafts.items[i] != draft && !draft->dropped; i++) {
            struct draft *earlier = consultation->drafts.items[i];
            if (earlier->id != draft->id || earlier->dropped ||
                !equal_texts(earlier->finding.advice, draft->finding.advice))
                continue;
            earlier->impact = draft->impact == FATAL ? FATAL : earlier->impact;
            merge_drafts(earlier, draft);
        }
    }
    for (size_t i = first; i < consultation->drafts.count; i++) {
        struct draft *draft = consultation->drafts.items[i];
        /* A command has shown that it does without. */
        draft->dropped |= draft->impact == HARMLESS && target->run;
        compare_devices(consultation, draft);
        if (draft->dropped ||
            (draft->id != F_DEVICE_NODE_GROUP && draft->id != F_DEVICE_NODE_STALE_LOGIN))
            continue;
        struct cure cure = try_groups(consultation);
        credit_cure(draft, &cure);
    }
}
