/* The mock driver's system, on Windows. */
#include "../mock/machine.h"
#include "../mock/system.h"

#include <stdlib.h>
#include <string.h>
#include <windows.h>

FILE *mock_open_machine_file(void)
{
    static const wchar_t suffix[] = L".machine";
    wchar_t path[4096];
    HMODULE self;
    if (!GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                                GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                            suffix, &self))
        return NULL;
    DWORD length = GetModuleFileNameW(self, path, ARRAYSIZE(path) - ARRAYSIZE(suffix));
    memcpy(path + length, suffix, sizeof suffix);
    return _wfopen(path, L"rb");
}

void mock_die_of(enum mock_death death)
{
    if (death == MOCK_ABORT)
        abort();
    RaiseException(death == MOCK_SEGFAULT ? EXCEPTION_ACCESS_VIOLATION : EXCEPTION_IN_PAGE_ERROR,
                   EXCEPTION_NONCONTINUABLE, 0, NULL);
    _Exit(98);
}

void mock_sleep(unsigned long milliseconds)
{
    Sleep(milliseconds);
}

unsigned long mock_milliseconds(void)
{
    return GetTickCount();
}

void mock_set_variable(const char *name)
{
    _putenv_s(name, "1");
}

/* Windows has no fork, so "spawn" does nothing. */
bool mock_is_new_child(void)
{
    return false;
}

bool mock_need_is_unmet(const struct mock_fault *fault)
{
    return strcmp(fault->action, "loads") == 0 && !LoadLibraryA(fault->argument);
}
