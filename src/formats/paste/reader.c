#include "reader.h"

#include "../json/document.h"
#include "around.h"
#include "found.h"

#include <string.h>

enum { LONGEST_LOG = 4096 };

static const char log_heading[] = "=== CL_PROGRAM_BUILD_LOG ===";

struct reader {
    struct runs_found found;
    const struct reading *reading;
    const label_index *labels;
    struct lines lines;
    /* A line in another form, such as a program's own output, does not end a dump. */
    struct open_dump *open[TEXT_FORM_COUNT];
    struct open_dump *latest;
    struct failed_call *building; /* whose log is being read, or NULL */
    struct text log;
    size_t unread_in_a_row;
    size_t damaged_line; /* where a report in JSON starts that could not be read */
    const char *json_problem;
    bool json_is_unending;
    /* What the last command ran, until a dump follows it. */
    enum { RAN_UNKNOWN, RAN_OTHER, RAN_CLINFO, RAN_FILTER } ran;
};

static void end_log(struct reader *reader)
{
    if (reader->building && reader->log.length)
        reader->building->log =
            valid_utf8(reader->found.arena, reader->log.data, reader->log.length);
    text_truncate(&reader->log, 0);
    reader->building = NULL;
}

static void add_to_log(struct reader *reader, const char *line, size_t length)
{
    if (length && reader->log.length + length < LONGEST_LOG) {
        text_separate(&reader->log, "\n");
        text_add_n(&reader->log, line, length);
    }
}

static struct open_dump *begin_dump(struct reader *reader, enum text_form form)
{
    struct open_dump *previous = reader->open[form];
    struct open_dump *dump = add_dump(&reader->found, form, reader->lines.number);
    if (dump) {
        dump->pasted->filtered = reader->ran == RAN_FILTER;
        dump->follows_command =
            reader->ran >= RAN_CLINFO && (form != FORM_AMD || dump->pasted->filtered);
    }
    /* The name that seemed to head devices was the start of the next run. */
    if (dump && previous && previous->loose_name && previous->part != PART_PLATFORMS) {
        dump->loose_name = previous->loose_name;
        dump->first_line = previous->last_line;
        previous->loose_name = NULL;
    }
    return reader->open[form] = dump;
}

static bool count_if_read(struct reader *reader, struct open_dump *dump, enum fit fit)
{
    if (!dump || fit != FIT_READ)
        return false;
    if (dump->lines_read && reader->unread_in_a_row && !dump->pasted->first_unread_line)
        dump->pasted->first_unread_line = (unsigned)reader->found.first_unread;
    dump->pasted->cut_inside |= dump->after_gap;
    dump->after_gap = dump->after_fence = false;
    dump->last_line = reader->lines.number;
    dump->lines_read++;
    dump->pasted->last_words = NULL;
    claim_messages(&reader->found.messages, dump->pasted);
    reader->ran = RAN_UNKNOWN;
    reader->latest = dump;
    return true;
}

static bool offer_row(struct reader *reader, const struct row *row)
{
    const struct label *label = row->label;
    struct open_dump *dump = reader->open[label->form];
    bool is_free_text = label->kind == LABEL_ROW && props[row->id].format == FORMAT_TEXT;
    /* Where values stand apart, this is a sentence, or a label that only starts as one of ours. */
    if (dump && dump->padded && is_free_text && row->padding == 1 && label->form != FORM_AMD &&
        !row->tag)
        return false;
    if (row->weak && (!dump || (is_free_text && reader->unread_in_a_row > 1)))
        return false;
    if (dump && dump->pasted->filtered && label->kind == LABEL_ROW)
        break_off_row(dump);
    enum fit fit = dump ? place_row(dump, row) : FIT_NEXT_DUMP;
    if (fit == FIT_NEXT_DUMP &&
        (label->kind != LABEL_ROW || prop_scope(row->id) == SCOPE_ROOT || row_has_value(row)) &&
        (dump = begin_dump(reader, label->form)))
        fit = place_row(dump, row);
    if (!count_if_read(reader, dump, fit))
        return false;
    bool is_name = row->id == P_CL_PLATFORM_NAME || row->id == P_CL_DEVICE_NAME;
    bool is_aligned = row->padding == label->padding && row->padding > 2;
    dump->strong_rows += !label->weak;
    dump->has_intact_row |=
        is_aligned || row->tag ||
        (label->form == FORM_AMD && !label->weak && starts_with(row->value - 2, "\t "));
    dump->aligned |= is_aligned;
    dump->has_more_than_names |= !is_name;
    dump->padded = *row->value ? row->padding > 2 : dump->padded;
    dump->last_id = label->kind == LABEL_ROW ? row->id : dump->last_id;
    return true;
}

static bool read_labelled(struct reader *reader, struct labelled found, bool unfinished)
{
    if (!found.label || (unfinished && found.ends_in_label))
        return false;
    size_t blanks = strspn(found.rest, BLANKS);
    unfinished |= is_extension_row(found.label) && ends_in_piece_of_a_name(found.rest);
    const struct open_dump *dump = reader->open[found.label->form];
    bool is_filtered =
        reader->ran == RAN_FILTER || (dump && dump->pasted->filtered && !reader->unread_in_a_row);
    struct row row = {.label = found.label,
                      .id = found.label->id,
                      .value = found.rest + blanks,
                      .padding = !found.rest[blanks]                ? 0
                                 : memchr(found.rest, '\t', blanks) ? SIZE_MAX / 2
                                                                    : blanks,
                      .tag = found.tag,
                      .unfinished = unfinished,
                      .weak =
                          found.label->weak && !(is_filtered && found.label->kind == LABEL_ROW)};
    return offer_row(reader, &row);
}

/* A driver's message with no line end runs into the next row. Returns where that starts, or NULL.
 */
static const char *glued_row(const struct reader *reader, const char *line)
{
    for (const char *at = line; (at = strpbrk(at + 1, " [P"));) {
        if (*at == 'P' ? !reader->building : *at == ' ' && (at[1] != ' ' || at[2] == ' '))
            continue;
        struct labelled found = find_label(reader->labels, at);
        if (found.label && !found.label->weak &&
            (found.tag || found.label->id == P_CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE ||
             (*at == ' ' && starts_with(found.rest, "  "))))
            return at;
    }
    return NULL;
}

static bool read_tree_line(struct reader *reader, const char *line)
{
    struct branch branch;
    struct open_dump *dump = reader->open[FORM_LIST];
    if (!read_branch(line, reader->lines.has_raw_list, &branch))
        return false;
    enum fit fit = dump ? place_branch(dump, &branch) : FIT_NEXT_DUMP;
    if (fit == FIT_NEXT_DUMP && (dump = begin_dump(reader, FORM_LIST)))
        fit = place_branch(dump, &branch);
    return count_if_read(reader, dump, fit);
}

static bool read_error(struct reader *reader, const char *line)
{
    struct error_line error;
    /* Any program that uses the C++ bindings can end in the same words. */
    bool may_be_clinfos =
        reader->ran >= RAN_CLINFO ||
        (reader->latest && reader->latest == reader->open[FORM_AMD] && !reader->latest->device) ||
        (reader->ran == RAN_UNKNOWN && !reader->found.dumps.count);
    if (!read_error_line(line, &error) && !(may_be_clinfos && read_uncaught_error(line, &error)))
        return false;
    struct open_dump *dump = error.form == FORM_AMD ? reader->open[FORM_AMD] : reader->latest;
    enum fit fit = dump && !dump->is_json ? place_error(dump, &error) : FIT_NEXT_DUMP;
    if (fit == FIT_NEXT_DUMP &&
        (dump = begin_dump(reader, error.form == FORM_AMD ? FORM_AMD : FORM_HUMAN)))
        fit = place_error(dump, &error);
    return count_if_read(reader, dump, fit);
}

/* JSON may start anywhere in a line, as the peer's is one line with anything before it. */
static bool read_json(struct reader *reader)
{
    char *start = (char *)reader->lines.start;
    const char *line_end = start + strcspn(start, LINE_ENDS);
    while ((start = memchr(start, '{', (size_t)(line_end - start))) && !starts_report(start))
        start++;
    if (!start || reader->json_is_unending)
        return false;
    string_list messages = take_out_messages(reader->found.arena, start);
    const char *end = json_value_end(start);
    reader->json_is_unending = !end;
    struct document document = {
        .reading = reader->reading, .start = start, .first_line = reader->lines.number};
    struct report *report = read_document(&document, end ? (size_t)(end - start) : strlen(start));
    reader->json_problem = report ? reader->json_problem : document.problem;
    reader->damaged_line = report ? reader->damaged_line : reader->lines.number;
    if (report)
        add_json_dump(&reader->found, report, reader->lines.number, &messages);
    if (end)
        continue_at(&reader->lines, end);
    return report;
}

static bool read_dump_line(struct reader *reader, const char *line, bool unfinished)
{
    struct open_dump *dump = reader->latest;
    if (dump && !dump->after_gap &&
        count_if_read(reader, dump, continue_row(dump, line) ? FIT_READ : FIT_UNREAD))
        return true;
    struct labelled found = find_label(reader->labels, line);
    const char *glued = found.label || !dump ? NULL : glued_row(reader, line);
    if (glued && reader->building)
        add_to_log(reader, line, (size_t)(glued - line));
    else if (glued)
        add_message(&reader->found.messages, reader->lines.start, (size_t)(glued - line));
    found = glued ? find_label(reader->labels, glued) : found;
    if ((found.label && !found.label->weak) ||
        (reader->building && (is_prompt(line) || has_personal_word(line))))
        end_log(reader);
    if (reader->building) {
        add_to_log(reader, line, strlen(line));
    } else if (dump && strcmp(line, log_heading) == 0) {
        reader->building = note_failed_call(dump, NULL, ERROR_BUILD_FAILURE);
    } else {
        return read_labelled(reader, found, unfinished) || read_tree_line(reader, line) ||
               read_error(reader, line);
    }
    return count_if_read(reader, dump, reader->building ? FIT_READ : FIT_UNREAD);
}

static void read_boundary(struct reader *reader, bool prompt, bool gap)
{
    end_log(reader);
    for (size_t form = 0; form < TEXT_FORM_COUNT; form++) {
        struct open_dump *dump = reader->open[form];
        /* Away from a dump that lacks no device, dots are someone's own. */
        if (dump && gap && (dump->after_fence || reader->unread_in_a_row) && has_all_devices(dump))
            continue;
        if (dump && gap)
            break_off_row(dump);
        if (dump)
            *(gap ? &dump->after_gap : &dump->after_fence) = true;
        reader->open[form] = prompt ? NULL : dump;
    }
    reader->latest = gap ? reader->latest : NULL;
}

static bool is_in_last_section(const struct open_dump *dump)
{
    return dump && dump->part == PART_LOADER;
}

/* A post may tell of other programs' crashes too, so only what directly follows clinfo counts. */
static void look_for_death(struct reader *reader, const char *line)
{
    enum { MOST_LINES_BETWEEN = 12, LONGEST_WORDS = 200 };
    struct runs_found *found = &reader->found;
    struct open_dump *dump = reader->latest;
    /* Nothing is missing from such a dump that a crash would explain. */
    if (is_in_last_section(dump) &&
        (names_another_program(line) ||
         reader->lines.number - dump->last_line > reader->unread_in_a_row))
        return;
    /* AMD's clinfo may abort once it has said which call failed. */
    bool may_have_died = dump && found->messages.follows_last_run &&
                         !(dump->has_failed && dump->pasted->form == FORM_AMD);
    const char **words = may_have_died                        ? &dump->pasted->last_words
                         : !dump && reader->ran >= RAN_CLINFO ? &found->last_words
                                                              : NULL;
    if (words && !*words && reader->unread_in_a_row <= MOST_LINES_BETWEEN && tells_of_death(line))
        *words = valid_utf8(found->arena, line, strnlen(line, LONGEST_WORDS));
}

static void note_command(struct reader *reader, const char *line)
{
    reader->ran = filters_clinfo(line)     ? RAN_FILTER
                  : strstr(line, "clinfo") ? RAN_CLINFO
                                           : RAN_OTHER;
    reader->unread_in_a_row = 0;
    break_messages(&reader->found.messages,
                   reader->ran == RAN_OTHER ? BREAK_COMMAND : BREAK_CLINFO);
}

static void pass_over_line(struct reader *reader, const char *line)
{
    enum { LONGEST_ERROR = 400 };
    struct lines *lines = &reader->lines;
    struct runs_found *found = &reader->found;
    struct open_dump *dump = reader->latest;
    /* `set -x` shows the next command so. */
    if (is_prompt(line) || (is_in_last_section(dump) && starts_with(line, "+ "))) {
        read_boundary(reader, true, false);
        note_command(reader, line);
        return;
    }
    /* It may be the rest of a list that was wrapped. */
    if (dump && (has_only_names(line) ||
                 (lines->number == dump->last_line + 1 && !line[strspn(line, NAME_LETTERS)])))
        break_off_list(dump);
    /* A device's rows on either side of this line may be of two devices. */
    if (dump)
        dump->after_seam = true;
    found->first_unread = reader->unread_in_a_row++ ? found->first_unread : lines->number;
    found->lines_seen++;
    const char *error = found->linker_error ? NULL : failed_start_in(line);
    if (error)
        found->linker_error = valid_utf8(found->arena, error, strnlen(error, LONGEST_ERROR));
    if (!dump && ends_in_command(line)) {
        note_command(reader, line);
    } else if (is_prose(line)) {
        break_messages(&found->messages, BREAK_PROSE);
    } else {
        look_for_death(reader, line);
        add_message(&found->messages, lines->start, strcspn(lines->start, LINE_ENDS));
    }
}

/* Without the white space at its end, or a remark such as "<-- wrong". */
static size_t length_before_remark(const char *line, bool may_have_remark)
{
    static const char *const arrows[] = {" <-", " <=", " <<", " \xE2\x86\x90"};
    size_t length = strlen(line);
    for (size_t i = 0; may_have_remark && i < COUNT_OF(arrows); i++) {
        const char *arrow = find_bytes(line, length, arrows[i], strlen(arrows[i]));
        length = arrow ? (size_t)(arrow - line) : length;
    }
    while (length && strchr(BLANKS, line[length - 1]))
        length--;
    return length;
}

static void read_any_line(struct reader *reader)
{
    struct lines *lines = &reader->lines;
    struct runs_found *found = &reader->found;
    text_truncate(&lines->text, length_before_remark(text_string(&lines->text), !reader->building));
    const char *line = text_string(&lines->text) + strspn(text_string(&lines->text), BLANKS);
    bool fence = is_fence(line);
    if (!*line || fence)
        break_messages(&found->messages, fence ? BREAK_FENCE : BREAK_BLANK);
    if (!*line)
        return;
    bool gap = !fence && is_gap(line) && !reader->building;
    if (fence || gap) {
        read_boundary(reader, false, gap);
    } else if (read_dump_line(reader, line, lines->unfinished) || read_json(reader)) {
        reader->unread_in_a_row = 0;
        found->lines_seen++;
    } else {
        pass_over_line(reader, line);
    }
}

/* It may be a machine that differs, so the others must not pass for all. */
static void add_damaged_run(struct runs_found *found, dump_list *dumps, size_t line)
{
    dump_list damaged = failed_start(found);
    EACH(dump, damaged) {
        dump->first_line = line;
        LIST_ADD(found->arena, *dumps, *dump);
    }
}

dump_list runs_in_text(const struct reading *reading, const label_index *labels, char *text,
                       const struct machine_text *machine, size_t *room, const char **problem)
{
    const char *name = machine->name;
    struct arena scratch = {0};
    struct reader reader = {.found = {.arena = reading->arena,
                                      .scratch = &scratch,
                                      .room = room,
                                      .messages.arena = reading->arena},
                            .reading = reading,
                            .labels = labels,
                            .ran = machine->filtered ? RAN_FILTER
                                   : name            ? RAN_CLINFO
                                                     : RAN_UNKNOWN};
    struct runs_found *found = &reader.found;
    strip_prefixes(labels, text);
    break_run_on_lines(labels, text);
    reader.lines = open_lines(labels, text);
    while (*room && next_line(&reader.lines))
        read_any_line(&reader);
    end_log(&reader);
    break_messages(&found->messages, BREAK_FENCE);
    *problem = reader.json_problem;
    dump_list dumps = finish_runs(found);
    bool has_died = !*problem && (found->last_words || found->linker_error);
    if (!dumps.count && (name || (has_died && reading->takes_failed_start)))
        dumps = failed_start(found);
    else if (dumps.count && reader.damaged_line)
        add_damaged_run(found, &dumps, reader.damaged_line);
    EACH(dump, dumps)
        dump->name = name ? arena_copy(reading->arena, name) : NULL;
    text_free(&reader.lines.text);
    text_free(&reader.log);
    arena_free(&scratch);
    return dumps;
}
