/* Stores one row's value, with what is known of how whole it is. */
#include "dump.h"

#include <ctype.h>
#include <string.h>

static bool takes_lines(enum prop_id id)
{
    return props[id].format == FORMAT_NAME_VERSIONS || props[id].format == FORMAT_QUEUE_FAMILIES;
}

static bool is_list(const struct prop *prop)
{
    return prop->format == FORMAT_BITS || prop->format == FORMAT_BIT_TABLE ||
           prop->format == FORMAT_TEXT || prop->format == FORMAT_BIT_RANGES ||
           (prop->flags & PROP_ARRAY);
}

/* Without the dots that people put for the rest of a line. */
static size_t length_before_dots(const char *text)
{
    static const char *const marks[] = {"[...]", "(...)", "...", "<snip>", "[snip]"};
    size_t length = strlen(text);
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (ends_with(text, marks[i]))
            return length - strlen(marks[i]);
    return length;
}

/* Whether a value shows by itself that it is whole, as "600MHz" does and "600" does not. */
static bool shows_its_end(enum prop_id id, const char *text)
{
    const struct prop *prop = &props[id];
    if (id == P_CL_ICDL_OCL_VERSION)
        return matches_pattern("OpenCL [0-9].[0-9]", text);
    if (id == P_PLATFORM_COUNT || id == P_DEVICE_COUNT)
        return strcmp(text, "0") == 0;
    return prop->format == FORMAT_BOOL || prop->format == FORMAT_ENUM ||
           (!is_list(prop) && *text && !isxdigit((unsigned char)text[strlen(text) - 1]));
}

/* A table of Yes and No lines starts with none of its bits known. */
static bool start_table(struct arena *arena, const struct row *row, struct answer *answer)
{
    const struct names *names = props[row->id].names;
    const char *at = row->value;
    if (take(&at, "(n/a)"))
        return at_end(at);
    take_brackets(&at);
    *answer = number_answer(arena, 0);
    answer->unknown_bits = (uint32_t)(names->unlisted | names->untabled);
    for (const struct name *bit = names->list; bit->symbol; bit++)
        answer->unknown_bits |= (uint32_t)bit->value;
    return at_end(at);
}

/* Keeps what is sure of a value that lacks its end: a text, or the whole names of a list. */
static bool read_start(struct growing *value, const struct row *row, struct answer *answer)
{
    const struct prop *prop = &props[row->id];
    size_t length = length_before_dots(row->value);
    bool by_words = (prop->flags & PROP_WORD_LIST) || takes_lines(row->id);
    while (by_words && length && !strchr(BLANKS ";", row->value[length - 1]))
        length--;
    while (length && strchr(BLANKS, row->value[length - 1]))
        length--;
    if (!length || *row->value == '<' || *row->value == '(' ||
        (prop->format != FORMAT_TEXT && prop->format != FORMAT_NAME_VERSIONS))
        return false;
    grow_value(value, row->id, row->label->form, arena_copy_n(value->arena, row->value, length));
    *answer = grown_answer(value);
    answer->cut = true;
    return answer->text_count;
}

/* The peer's --raw runs the local float atomics together with names that it makes up. */
static bool read_whole(struct growing *value, const struct row *row, struct answer *answer)
{
    enum { LOCAL_ATOMICS = 7 << 16 };
    const char *garbled = props[row->id].names ? strstr(row->value, "CL_UNKNOWN_FP_ATOMIC") : NULL;
    const char *text = garbled
                           ? arena_copy_n(value->arena, row->value, (size_t)(garbled - row->value))
                           : row->value;
    bool read = grow_value(value, row->id, row->label->form, text);
    *answer = grown_answer(value);
    answer->unknown_bits = garbled ? LOCAL_ATOMICS : 0;
    return read;
}

static bool read_row(struct growing *value, const struct row *row,
                     struct answer answers[MOST_JOINED])
{
    const struct prop *prop = &props[row->id];
    enum text_form form = row->label->form;
    const char *at = row->value;
    bool is_cut = (row->unfinished && !shows_its_end(row->id, at)) || at[length_before_dots(at)];
    if (prop->format == FORMAT_HEADING) {
        take_brackets(&at);
        return at_end(at);
    }
    if (prop->join && form == FORM_HUMAN)
        return !is_cut && read_joined(value->arena, row->id, at, answers);
    if (read_printed_error(at, answers))
        return true;
    /* A driver's text that starts as an error does, and is none that we can read. */
    if (*at == '<' && strstr(at, ": get CL_"))
        return false;
    if (is_cut)
        return read_start(value, row, answers);
    return prop->format == FORMAT_BIT_TABLE && form != FORM_RAW
               ? start_table(value->arena, row, answers)
               : read_whole(value, row, answers);
}

bool row_has_value(const struct row *row)
{
    struct arena scratch = {0};
    struct growing value = {.arena = &scratch};
    struct answer answers[MOST_JOINED] = {0};
    bool read = read_row(&value, row, answers);
    arena_free(&scratch);
    return read;
}

bool repeats_row(const struct object *object, const struct row *row)
{
    struct arena scratch = {0};
    struct growing value = {.arena = &scratch};
    struct answer answers[MOST_JOINED] = {0};
    const struct answer *known = value_of(object, row->id);
    bool same = read_row(&value, row, answers) && known && known->count == 1 &&
                answers->count == 1 && known->numbers[0] == answers->numbers[0];
    arena_free(&scratch);
    return same;
}

static bool store_element(struct open_dump *dump, struct object *object, const struct row *row)
{
    struct open_row *open = &dump->open;
    size_t index = (size_t)(strchr(row->label->text, '[')[1] - '0');
    const char *at = row->value;
    uint64_t number = 0;
    if (row->unfinished || !take_number(&at, &number) || !at_end(at))
        return false;
    if (!index)
        *open = (struct open_row){row->id,
                                  answer_slot(dump->report->arena, object, row->id),
                                  {.arena = dump->report->arena}};
    if (!open->answer || open->id != row->id || open->value.numbers.count != index)
        return false;
    grow_number(&open->value, number);
    if (index + 1 == number_of(object, P_CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, 3))
        *open->answer = grown_answer(&open->value);
    return true;
}

struct failed_call *note_failed_call(struct open_dump *dump, const char *call, int code)
{
    failed_call_list *calls = &dump->pasted->failed_calls;
    const struct platform *platform = last_heading(dump);
    if (!dump->device || dump->offline)
        return NULL;
    struct failed_call failed = {.call = call                          ? call
                                         : code == ERROR_BUILD_FAILURE ? "clBuildProgram"
                                                                       : "",
                                 .code = code,
                                 .platform = platform->number,
                                 .device =
                                     platform->online.items[platform->online.count - 1].number};
    struct failed_call *last = calls->count ? &calls->items[calls->count - 1] : NULL;
    if (!last || last->platform != failed.platform || last->device != failed.device)
        LIST_ADD(dump->report->arena, *calls, failed);
    return &calls->items[calls->count - 1];
}

bool store_row(struct open_dump *dump, struct object *object, const struct row *row)
{
    struct arena *arena = dump->report->arena;
    struct growing value = {.arena = arena};
    struct answer answers[MOST_JOINED] = {0};
    if (row->label->kind == LABEL_ELEMENT)
        return store_element(dump, object, row);
    if (!read_row(&value, row, answers))
        return false;
    for (size_t i = 0; i < MOST_JOINED; i++) {
        if (answers[i].state == ANSWER_NOT_ASKED)
            continue;
        struct answer *slot = answer_slot(arena, object, row->id + i);
        *slot = answers[i];
        if (dump->after_seam && object == dump->device && !row->tag)
            LIST_ADD(arena, dump->past_seams, slot);
    }
    struct answer *answer =
        answers[0].state == ANSWER_VALUE ? answer_slot(arena, object, row->id) : NULL;
    bool goes_on = row->label->form != FORM_RAW && (props[row->id].format == FORMAT_BIT_TABLE ||
                                                    (takes_lines(row->id) && value.texts.count));
    dump->open = (struct open_row){row->id, goes_on ? answer : NULL, value};
    /* The human form puts the rounded size after any large one. */
    bool lacks_brackets = row->label->form == FORM_HUMAN && props[row->id].format == FORMAT_BYTES &&
                          !strchr(row->value, '(');
    dump->doubtful = lacks_brackets ? answer : NULL;
    dump->last_list = is_extension_row(row->label) ? answer : NULL;
    dump->pasted->cut_inside |= answers[0].cut && !row->unfinished;
    if (row->id == P_CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE &&
        answers[0].state == ANSWER_ERROR)
        note_failed_call(dump, call_named_in(row->value), answers[0].error);
    return true;
}

static const struct name *bit_named(const struct names *names, const char *words)
{
    for (const struct name *bit = names->list; bit->symbol; bit++)
        if (strcmp(bit->words, words) == 0)
            return bit;
    return NULL;
}

bool store_bit(struct open_dump *dump, const struct row *row)
{
    struct answer *answer = dump->open.answer;
    const char *at = row->value;
    uint64_t bits = 0;
    if (!answer || props[dump->open.id].format != FORMAT_BIT_TABLE)
        return false;
    const struct names *names = props[dump->open.id].names;
    uint32_t unknown = answer->unknown_bits;
    if (row->label->words) {
        /* The peer's 2.x releases give each precision all the lines of single precision. */
        const struct name *bit = bit_named(
            names->unlisted ? props[P_CL_DEVICE_SINGLE_FP_CONFIG].names : names, row->label->words);
        bool is_set = take(&at, "Yes");
        if (!bit || !(is_set || take(&at, "No")))
            return false;
        /* The peer prints the global float atomics again where it means the local ones. */
        if (!(bit->value & unknown))
            return starts_with(bit->words, "Global ");
        bits = is_set ? bit->value : 0;
        unknown &= ~(uint32_t)bit->value;
    } else if (row->unfinished || !take_number(&at, &bits)) {
        return false;
    }
    if (!at_end(at))
        return false;
    *answer = number_answer(dump->report->arena, answer->numbers[0] | bits);
    answer->unknown_bits = unknown & ~(uint32_t)bits;
    return true;
}

bool continue_row(struct open_dump *dump, const char *line)
{
    struct open_row *open = &dump->open;
    if (!open->answer || !takes_lines(open->id) ||
        !grow_named_list(&open->value, open->id, FORM_HUMAN, line))
        return false;
    *open->answer = grown_answer(&open->value);
    return true;
}

void break_off_list(struct open_dump *dump)
{
    if (dump->last_list)
        dump->last_list->cut = true;
}

void break_off_row(struct open_dump *dump)
{
    struct open_row *open = &dump->open;
    if (open->answer && props[open->id].format == FORMAT_NAME_VERSIONS)
        open->answer->cut = true;
    if (open->answer && props[open->id].format == FORMAT_QUEUE_FAMILIES)
        *open->answer = (struct answer){0};
    if (dump->doubtful)
        *dump->doubtful = (struct answer){0};
    open->answer = dump->doubtful = NULL;
}
