#include "clinfo/application.h"

bool sees_more(const struct sight *a, const struct sight *b)
{
    return a->gpus != b->gpus ? a->gpus > b->gpus : a->devices.count > b->devices.count;
}
