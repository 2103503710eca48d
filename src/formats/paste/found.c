/* Tells the runs in a text from the lines that people quote, and gives each run the lines around
 * it. */
#include "found.h"

#include <string.h>

enum { MOST_OTHER_LINES = 512, LINES_AFTER_A_DUMP = 64, LONGEST_OTHER_LINE = 400 };

struct runs_found start_finding_runs(struct arena *arena, struct arena *scratch)
{
    return (struct runs_found){
        .arena = arena,
        .scratch = scratch,
        .room = MAX_DEVICES + 2 * MAX_PLATFORMS + 1,
        .others = arena_array(scratch, MOST_OTHER_LINES, sizeof(struct other_line))};
}

static struct open_dump *add_with_report(struct runs_found *found, struct report *report,
                                         size_t line)
{
    struct open_dump *dump = arena_array(found->scratch, 1, sizeof *dump);
    *dump = (struct open_dump){.report = report,
                               .pasted = report->pasted,
                               .room = &found->room,
                               .first_line = line,
                               .last_line = line,
                               .lines_before = found->lines_seen};
    LIST_ADD(found->scratch, found->dumps, dump);
    size_t size = report->device_total + report->platforms.count;
    found->room = found->dumps.count > MAX_RUNS || size > found->room ? 0 : found->room - size;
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
    return found->room ? dump : NULL;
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
}

void note_read_line(struct runs_found *found)
{
    found->lines_seen++;
    found->others_near_a_dump = found->other_count + LINES_AFTER_A_DUMP;
}

/* Of a long log, the lines just before and after a dump are kept. */
void keep_other_line(struct runs_found *found, const char *start, size_t length, size_t number,
                     bool is_prompt)
{
    size_t near = found->others_near_a_dump;
    if (found->other_count == MOST_OTHER_LINES) {
        if (near + LINES_AFTER_A_DUMP > MOST_OTHER_LINES)
            return;
        size_t kept = (MOST_OTHER_LINES - near) / 2;
        memmove(found->others + near, found->others + MOST_OTHER_LINES - kept,
                kept * sizeof *found->others);
        found->other_count = near + kept;
    }
    found->others[found->other_count++] = (struct other_line){start, length, number, is_prompt};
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
    if (dump->strong_rows >= ROWS_OF_A_RUN)
        return WEIGHT_RUN;
    /* Many programs print a few of the labels of AMD's clinfo, with values in other units. The
     * board's name is not among them. */
    bool names_a_board = dump->device && value_of(dump->device, P_CL_DEVICE_BOARD_NAME_AMD) &&
                         dump->strong_rows >= ROWS_OF_A_QUOTATION;
    if (dump->pasted->form == FORM_AMD && names_a_board && count->state == ANSWER_NOT_ASKED)
        return WEIGHT_QUOTATION;
    if (dump->pasted->form == FORM_AMD && !dump->has_failed &&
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

/* The lines from the command of the next run on are that run's. Returns the first of them. */
static size_t give_other_lines(struct runs_found *found, size_t first, struct open_dump *dump,
                               const struct open_dump *next)
{
    size_t end = next ? first : found->other_count;
    for (size_t i = first;
         next && i < found->other_count && found->others[i].number < next->first_line; i++)
        end = found->others[i].is_prompt && found->others[i].number > dump->last_line ? i
              : found->others[i].number <= dump->last_line                            ? i + 1
                                                                                      : end;
    for (const struct other_line *line = found->others + first; line < found->others + end;
         line++) {
        size_t length = line->length < LONGEST_OTHER_LINE ? line->length : LONGEST_OTHER_LINE;
        LIST_ADD(found->arena, dump->pasted->other_lines,
                 valid_utf8(found->arena, line->start, length));
    }
    return end;
}

dump_list finish_runs(struct runs_found *found, const char **problem)
{
    enum weight heaviest = WEIGHT_QUOTATION;
    LIST(struct open_dump *) runs = {0};
    EACH(dump, found->dumps)
        heaviest = weight_of(*dump) > heaviest ? WEIGHT_RUN : heaviest;
    EACH(dump, found->dumps)
        if (weight_of(*dump) == heaviest && (*dump)->lines_read)
            LIST_ADD(found->scratch, runs, *dump);
    dump_list dumps = {0};
    for (size_t i = 0, other = 0; found->room && i < runs.count; i++) {
        struct open_dump *dump = runs.items[i];
        const struct open_dump *next = i + 1 < runs.count ? runs.items[i + 1] : NULL;
        size_t seen =
            (next ? next->lines_before : found->lines_seen) - (i ? dump->lines_before : 0);
        dump->pasted->unread_lines +=
            seen > dump->lines_read ? (unsigned)(seen - dump->lines_read) : 0;
        other = give_other_lines(found, other, dump, next);
        if (!dump->is_json)
            finish_dump(dump);
        LIST_ADD(found->arena, dumps, (struct dump){dump->report, dump->first_line, true, NULL});
    }
    if (found->room)
        return dumps;
    *problem = arena_printf(found->arena,
                            "it has more than the limit of %d runs, %d platforms or %d devices",
                            MAX_RUNS, MAX_PLATFORMS, MAX_DEVICES);
    return (dump_list){0};
}

dump_list failed_start(struct runs_found *found)
{
    dump_list dumps = {0};
    struct open_dump *dump =
        found->last_words || found->failed_to_start ? add_dump(found, FORM_HUMAN, 1) : NULL;
    if (!dump)
        return dumps;
    give_other_lines(found, 0, dump, NULL);
    dump->pasted->last_words = found->last_words;
    dump->pasted->never_started = dump->pasted->cut_at_end = dump->report->platforms_missing = true;
    mark_as_text(dump->report);
    LIST_ADD(found->arena, dumps, (struct dump){dump->report, 1, true, NULL});
    return dumps;
}
