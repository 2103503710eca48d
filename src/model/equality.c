#include "clinfo/equality.h"

#include <string.h>

bool answers_equal(const struct answer *a, const struct answer *b)
{
    if (a->state != b->state || a->count != b->count || a->text_count != b->text_count)
        return false;
    for (size_t i = 0; i < a->count; i++)
        if (a->numbers[i] != b->numbers[i])
            return false;
    for (size_t i = 0; i < a->text_count; i++)
        if (strcmp(a->texts[i], b->texts[i]) != 0)
            return false;
    return a->error == b->error;
}
