/* Preloaded, this simulates what a folder cannot:
 *   SIMULATE_NO_GROUPS      the process is in no group
 *   SIMULATE_DLOPEN=NAME    that library does not load, for the reason in SIMULATE_DLERROR */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

#define REAL(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

enum { UNUSED_GID = 54321 };
static bool refused;

gid_t getegid(void)
{
    return getenv("SIMULATE_NO_GROUPS") ? UNUSED_GID : REAL(getegid)();
}

int getgroups(int size, gid_t list[])
{
    return getenv("SIMULATE_NO_GROUPS") ? 0 : REAL(getgroups)(size, list);
}

void *dlopen(const char *file, int mode)
{
    const char *name = getenv("SIMULATE_DLOPEN");
    refused = name && file && strstr(file, name);
    return refused ? NULL : REAL(dlopen)(file, mode);
}

char *dlerror(void)
{
    /* Looking the real one up would clear its message, so that is done before any call. */
    static __typeof__(dlerror) *real;
    real = real ? real : REAL(dlerror);
    return refused ? getenv("SIMULATE_DLERROR") : real();
}

__attribute__((constructor)) static void find_real_dlerror(void)
{
    dlerror();
}
