#include "messages.h"

enum { MOST_MESSAGES = 512, LONGEST_MESSAGE = 400 };

void add_message(struct messages *messages, const char *start, size_t length)
{
    /* Of a long log, the lines just after a run are kept, and those just before the next. */
    if (messages->waiting_count == MOST_WAITING && messages->follows_last_run)
        break_messages(messages, BREAK_FENCE);
    size_t place = messages->waiting_count++ % MOST_WAITING;
    messages->waiting[place].start = start;
    messages->waiting[place].length = length < LONGEST_MESSAGE ? length : LONGEST_MESSAGE;
}

static void hand_over(struct messages *messages, string_list *list)
{
    size_t end = messages->waiting_count;
    for (size_t i = end > MOST_WAITING ? end - MOST_WAITING : 0;
         i < end && list->count < MOST_MESSAGES; i++)
        LIST_ADD(messages->arena, *list,
                 valid_utf8(messages->arena, messages->waiting[i % MOST_WAITING].start,
                            messages->waiting[i % MOST_WAITING].length));
    messages->waiting_count = 0;
}

void claim_messages(struct messages *messages, struct pasted *run)
{
    hand_over(messages, &run->other_lines);
    messages->last_run = run;
    messages->follows_last_run = true;
    messages->in_paragraph = false;
}

void break_messages(struct messages *messages, enum message_break kind)
{
    if (kind == BREAK_BLANK && !messages->in_paragraph)
        return;
    hand_over(messages,
              messages->follows_last_run ? &messages->last_run->other_lines : &messages->unclaimed);
    messages->follows_last_run = kind == BREAK_COMMAND && messages->last_run;
    messages->in_paragraph = kind == BREAK_PROSE;
}
