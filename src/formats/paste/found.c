/* Tells the runs in a text from the lines that people quote. */
#include "found.h"

static struct open_dump *add_with_report(struct runs_found *found, struct report *report,
                                         size_t line)
{
    struct open_dump *dump = arena_array(found->scratch, 1, sizeof *dump);
    *dump = (struct open_dump){.report = report,
                               .pasted = report->pasted,
                               .room = found->room,
                               .first_line = line,
                               .last_line = line,
                               .lines_before = found->lines_seen};
    LIST_ADD(found->scratch, found->dumps, dump);
    size_t size = report->device_total + report->platforms.count;
    *found->room = found->dumps.count > MAX_RUNS || size > *found->room ? 0 : *found->room - size;
    return dump;
}

static struct pasted *new_pasted(struct arena *arena, enum text_form form)
{
    struct pasted *pasted = arena_array(arena, 1, sizeof *pasted);
    pasted->form = form;
    return pasted;
}

struct open_dump *add_dump(struct runs_found *found, enum text_form form, size_t line)
{
    struct report *report = report_new(found->arena);
    report->pasted = new_pasted(found->arena, form);
    struct open_dump *dump = add_with_report(found, report, line);
    return *found->room ? dump : NULL;
}

void add_json_dump(struct runs_found *found, struct report *report, size_t line,
                   const string_list *messages)
{
    if (!report->pasted)
        report->pasted = new_pasted(found->arena, FORM_JSON);
    EACH(message, *messages)
        LIST_ADD(found->arena, report->pasted->other_lines, *message);
    struct open_dump *dump = add_with_report(found, report, line);
    dump->is_json = true;
    dump->lines_read = 1;
    claim_messages(&found->messages, dump->pasted);
}

enum weight { WEIGHT_NONE, WEIGHT_QUOTATION, WEIGHT_RUN };

static enum weight weight_of(const struct open_dump *dump)
{
    enum { ROWS_OF_A_QUOTATION = 3, ROWS_OF_A_RUN = 16 };
    const struct report *report = dump->report;
    const struct answer *count = answer_of(&report->root, P_PLATFORM_COUNT);
    if (dump->is_json)
        return WEIGHT_RUN;
    if (dump->pasted->form == FORM_LIST)
        return report->device_total ? WEIGHT_RUN : WEIGHT_QUOTATION;
    if (dump->strong_rows >= ROWS_OF_A_RUN || dump->follows_command)
        return WEIGHT_RUN;
    /* Many programs print a few of the labels of AMD's clinfo, with values in other units. The
     * board's name is not among them. */
    bool names_a_board = dump->device && value_of(dump->device, P_CL_DEVICE_BOARD_NAME_AMD) &&
                         dump->strong_rows >= ROWS_OF_A_QUOTATION;
    if (dump->pasted->form == FORM_AMD && (names_a_board || dump->has_intact_row) &&
        count->state == ANSWER_NOT_ASKED)
        return WEIGHT_QUOTATION;
    if (dump->pasted->form == FORM_AMD && !dump->has_failed && !dump->has_intact_row &&
        !(dump->descriptions.count && value_of(dump->descriptions.items, P_CL_PLATFORM_PROFILE)))
        return WEIGHT_NONE;
    if (count->state != ANSWER_NOT_ASKED)
        return dump->strong_rows > 1 || !number_of(&report->root, P_PLATFORM_COUNT, 0)
                   ? WEIGHT_RUN
                   : WEIGHT_QUOTATION;
    bool is_clinfos = dump->pasted->form == FORM_AMD
                          ? dump->has_failed
                          : dump->has_intact_row || (dump->strong_rows >= ROWS_OF_A_QUOTATION &&
                                                     dump->has_more_than_names);
    return is_clinfos ? WEIGHT_QUOTATION : WEIGHT_NONE;
}

/* Beside a run that shows next to nothing, a few rows of a device are more than a quotation. */
static bool is_slight(const struct open_dump *dump)
{
    return dump->pasted->form == FORM_LIST || (!dump->is_json && !dump->report->device_total);
}

static bool describes_a_device(const struct open_dump *dump)
{
    return weight_of(dump) == WEIGHT_QUOTATION && dump->has_more_than_names && dump->device &&
           value_of(dump->device, P_CL_DEVICE_NAME);
}

dump_list finish_runs(struct runs_found *found)
{
    enum weight heaviest = WEIGHT_QUOTATION;
    bool all_slight = true;
    LIST(struct open_dump *) runs = {0};
    EACH(dump, found->dumps)
        if (weight_of(*dump) == WEIGHT_RUN && (*dump)->lines_read) {
            heaviest = WEIGHT_RUN;
            all_slight &= is_slight(*dump);
        }
    EACH(dump, found->dumps)
        if ((*dump)->lines_read &&
            (weight_of(*dump) == heaviest || (all_slight && describes_a_device(*dump))))
            LIST_ADD(found->scratch, runs, *dump);
    dump_list dumps = {0};
    for (size_t i = 0; *found->room && i < runs.count; i++) {
        struct open_dump *dump = runs.items[i];
        const struct open_dump *next = i + 1 < runs.count ? runs.items[i + 1] : NULL;
        size_t seen =
            (next ? next->lines_before : found->lines_seen) - (i ? dump->lines_before : 0);
        dump->pasted->unread_lines +=
            seen > dump->lines_read ? (unsigned)(seen - dump->lines_read) : 0;
        if (!dump->is_json)
            finish_dump(dump);
        LIST_ADD(found->arena, dumps,
                 (struct dump){dump->report, dump->first_line, .is_in_text = true});
    }
    return dumps;
}

dump_list failed_start(struct runs_found *found)
{
    dump_list dumps = {0};
    struct open_dump *dump = add_dump(found, FORM_HUMAN, 1);
    if (!dump)
        return dumps;
    dump->pasted->other_lines = found->messages.unclaimed;
    if (found->linker_error)
        LIST_ADD(found->arena, dump->pasted->other_lines, found->linker_error);
    dump->pasted->last_words = found->last_words;
    dump->pasted->never_started = dump->pasted->cut_at_end = dump->report->platforms_missing = true;
    mark_as_text(dump->report);
    LIST_ADD(found->arena, dumps, (struct dump){dump->report, 1, .is_in_text = true});
    return dumps;
}
