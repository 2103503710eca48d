#include "checks.h"

#ifndef CHECK
#define CHECK check_report
#endif

int LLVMFuzzerTestOneInput(const char *bytes, size_t size)
{
    CHECK(bytes, size);
    return 0;
}
