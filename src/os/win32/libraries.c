/* DLLs, and memory that a driver is handed. */
#include "wide.h"

#include <string.h>

const char *const loader_names[] = {"OpenCL.dll", NULL};

void *library_open(const char *name, enum library_mode mode)
{
    struct arena arena = {0};
    wchar_t *wide = widened(&arena, name);
    for (wchar_t *slash = wide; (slash = wcschr(slash, L'/'));)
        *slash = L'\\';
    HMODULE module = NULL;
    /* As the Khronos loader does, so that a driver finds the DLLs beside it. */
    if (mode == LIBRARY_IF_LOADED)
        GetModuleHandleExW(0, wide, &module);
    else
        module =
            LoadLibraryExW(wide, NULL, wcschr(wide, L'\\') ? LOAD_WITH_ALTERED_SEARCH_PATH : 0);
    DWORD error = GetLastError();
    arena_free(&arena);
    SetLastError(error);
    return module;
}

const char *library_error(struct arena *arena, const char *name)
{
    DWORD error = GetLastError();
    wchar_t message[256] = L"";
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_ARGUMENT_ARRAY |
                                      FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                  NULL, error, 0, message, COUNT_OF(message),
                                  (va_list *)(const wchar_t *[]){L"this file", L"", L""});
    while (length && wcschr(L" .\r\n", message[length - 1]))
        message[--length] = L'\0';
    return arena_printf(arena, "%s: %s (error %lu)", name,
                        length ? narrowed(arena, message) : "cannot be loaded", error);
}

void library_close(void *library)
{
    FreeLibrary(library);
}

void *library_symbol(void *library, const char *name)
{
    return (void *)GetProcAddress(library, name);
}

void *linked_symbol(void *library, const char *name)
{
    return library_symbol(library, name);
}

const char *library_path(struct arena *arena, void *library)
{
    const wchar_t *path = module_file(arena, library);
    return path ? narrowed(arena, path) : NULL;
}

const char *library_at(struct arena *arena, const void *address)
{
    HMODULE module = NULL;
    DWORD how =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    return address && GetModuleHandleExW(how, address, &module) ? library_path(arena, module)
                                                                : NULL;
}

bool address_is_mapped(const void *address)
{
    MEMORY_BASIC_INFORMATION region;
    return VirtualQuery(address, &region, sizeof region) && region.State == MEM_COMMIT &&
           !(region.Protect & (PAGE_NOACCESS | PAGE_GUARD));
}

void *guarded_memory(size_t size)
{
    /* What is reserved and not committed traps. */
    enum { GUARD = 64 * 1024 };
    void *memory = must_have(VirtualAlloc(NULL, size + GUARD, MEM_RESERVE, PAGE_NOACCESS));
    return must_have(VirtualAlloc(memory, size, MEM_COMMIT, PAGE_READWRITE));
}

void guarded_memory_free(void *memory, size_t size)
{
    (void)size;
    VirtualFree(memory, 0, MEM_RELEASE);
}
