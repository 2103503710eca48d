/* Crashes as it is loaded, in the way that CRASH names. */
#include <stdlib.h>
#include <string.h>

__attribute__((constructor)) static void crash(void)
{
    const char *way = getenv("CRASH");
    volatile char *volatile nowhere = NULL;
    if (!way || strcmp(way, "store") == 0)
        *nowhere = 1; /* NOLINT(*NullDereference) */
    else if (strcmp(way, "in-libc") == 0)
        exit((int)strlen((const char *)nowhere)); /* NOLINT(*NonNullParamChecker) */
    else if (strcmp(way, "abort") == 0)
        abort();
}
