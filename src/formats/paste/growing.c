/* A value that is read piece by piece. */
#include "values.h"

#include <string.h>

bool grow_number(struct growing *value, uint64_t number)
{
    if (value->numbers.count == MOST_NUMBERS)
        return false;
    LIST_ADD(value->arena, value->numbers, number);
    return true;
}

void grow_text(struct growing *value, const char *text, size_t length)
{
    char *copy = valid_utf8(value->arena, text, length);
    /* An editor has made these of spaces. */
    for (char *tab = copy; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    LIST_ADD(value->arena, value->texts, copy);
}

struct answer grown_answer(const struct growing *value)
{
    return (struct answer){.state = ANSWER_VALUE,
                           .numbers = value->numbers.items,
                           .count = (uint32_t)value->numbers.count,
                           .texts = value->texts.items,
                           .text_count = (uint32_t)value->texts.count};
}

/* Both programs sign-extend AMD's bus numbers, and the peer's 2.x releases give no domain. */
bool grow_pci_address(struct growing *value, const char **at, bool *has_domain)
{
    uint64_t parts[4] = {0};
    size_t count = 0;
    if (take(at, "PCI[") && take(at, "B#")) {
        bool negative = take(at, "-");
        if (!take_number(at, &parts[1]) || !take(at, ", D#") || !take_number(at, &parts[2]) ||
            !take(at, ", F#") || !take_number(at, &parts[3]) || !take(at, "]"))
            return false;
        parts[1] = negative ? UINT64_MAX - parts[1] + 1 : parts[1];
    } else if (take(at, "PCI-E,")) {
        while (count < 3 && (!count || take(at, ":")) && take_digits(at, 16, &parts[3])) {
            memmove(parts, parts + 1, 3 * sizeof *parts);
            count++;
        }
        if (count < 2 || !take(at, ".") || !take_number(at, &parts[3]))
            return false;
    } else {
        return false;
    }
    *has_domain = count == 3;
    return grow_number(value, parts[0]) &&
           grow_number(value, parts[1] >= 0xFFFFFF80 ? parts[1] & 0xFF : parts[1]) &&
           grow_number(value, parts[2]) && grow_number(value, parts[3]);
}
