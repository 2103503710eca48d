/* Finds DLLs as LoadLibrary does, without loading them. */
#include "inspect.h"

#include <string.h>

enum { MOST_DEPENDENCIES = 64, LONGEST_PATH = 1024 };

static const char *folder_from(struct arena *arena, UINT(WINAPI *get)(wchar_t *, UINT))
{
    wchar_t folder[MAX_PATH] = L"";
    get(folder, COUNT_OF(folder));
    return narrowed(arena, folder);
}

const char *system_folder(struct arena *arena)
{
    return folder_from(arena, GetSystemDirectoryW);
}

/* The standard order, with SafeDllSearchMode on. The loader has a driver's imports looked for
 * beside the driver, in place of the program. */
static string_list searched_folders(const struct host *host, const char *driver)
{
    struct arena *arena = host->arena;
    wchar_t program[LONGEST_PATH] = L"";
    wchar_t current[LONGEST_PATH] = L"";
    GetModuleFileNameW(NULL, program, COUNT_OF(program));
    GetCurrentDirectoryW(COUNT_OF(current), current);
    const char *windows = folder_from(arena, GetWindowsDirectoryW);
    string_list folders = {0};
    LIST_ADD(arena, folders, directory_of(arena, driver ? driver : narrowed(arena, program)));
    LIST_ADD(arena, folders, system_folder(arena));
    LIST_ADD(arena, folders, arena_printf(arena, "%s\\System", windows));
    LIST_ADD(arena, folders, windows);
    LIST_ADD(arena, folders, narrowed(arena, current));
    const char *variable = variable_in(&host->environment, "PATH");
    string_list path = split(arena, variable ? variable : "", ";");
    EACH(folder, path)
        LIST_ADD(arena, folders, *folder);
    return folders;
}

static void add_place(struct arena *arena, string_list *places, const char *path)
{
    if (!path_exists(path))
        return;
    EACH(known, *places)
        if (same_file(*known, path))
            return;
    LIST_ADD(arena, *places, path);
}

string_list dll_places(const struct host *host, const char *name, const char *driver)
{
    struct arena *arena = host->arena;
    string_list places = {0};
    if (!*name)
        return places;
    if (!strchr(base_name(name), '.'))
        name = arena_printf(arena, "%s.dll", name);
    if (name[0] == '\\' || name[0] == '/' || name[1] == ':') {
        add_place(arena, &places, name);
        return places;
    }
    string_list folders = searched_folders(host, driver);
    EACH(folder, folders)
        add_place(
            arena, &places,
            arena_printf(arena, "%s%s%s", *folder, ends_with(*folder, "\\") ? "" : "\\", name));
    return places;
}

const char *resolve_library(struct host *host, const char *name)
{
    string_list places = dll_places(host, name, NULL);
    return places.count ? places.items[0] : NULL;
}

bool library_leads_to(struct host *host, const char *name, const char *other)
{
    const char *path = resolve_library(host, name);
    return path && same_file(path, other);
}

static bool is_in_system(struct arena *arena, const char *path)
{
    return equal_ignoring_case(directory_of(arena, path), system_folder(arena));
}

struct dll_facts inspect_dll(struct arena *arena, const char *path)
{
    if (!path)
        return (struct dll_facts){0};
    struct pe_file file = read_pe(arena, path);
    return (struct dll_facts){.path = path,
                              .binary = file.binary,
                              .exports_api = list_has(&file.exports, "clGetPlatformIDs"),
                              .exports_entry =
                                  list_has(&file.exports, "clGetExtensionFunctionAddress"),
                              .reads_vendors = file.names_vendors_key,
                              .reads_adapters = file.names_vendors_key && file.names_adapter_value,
                              .is_wines = file.is_wines,
                              .is_in_system = is_in_system(arena, path)};
}

/* ---- Imports ---- */

/* Windows maps these names to its own DLLs, and no file need have them. */
static bool is_api_set(const char *name)
{
    return starts_ignoring_case(name, "api-ms-") || starts_ignoring_case(name, "ext-ms-");
}

/* The search passes over a file for another architecture, if a later one will do. */
static struct pe_file take_import(const struct host *host, const char *driver,
                                  struct failed_import *import)
{
    string_list places = dll_places(host, import->name, driver);
    struct pe_file file = {0};
    EACH(place, places) {
        file = read_pe(host->arena, *place);
        import->path = *place;
        import->binary = file.binary;
        if (file.binary.state != BINARY_FOREIGN)
            break;
    }
    return file;
}

static const char *first_lacking(const struct pe_import *import, const struct pe_file *file)
{
    EACH(function, import->functions)
        if (!list_has(&file->exports, *function))
            return *function;
    return NULL;
}

/* Among the driver's own subfolders. Some of System32's are anyone's to write in. */
static const char *folder_with_copy(struct arena *arena, const struct dll_facts *dll,
                                    const struct pe_import *import)
{
    if (dll->is_in_system)
        return NULL;
    string_list folders = subfolders_of(arena, directory_of(arena, dll->path));
    EACH(folder, folders) {
        struct pe_file copy =
            read_pe(arena, arena_printf(arena, "%s\\%s", *folder, import->library));
        if (copy.binary.state == BINARY_USABLE && !first_lacking(import, &copy))
            return *folder;
    }
    return NULL;
}

static bool has_failed(const struct dll_facts *dll, const char *name)
{
    EACH(known, dll->failed_imports)
        if (equal_ignoring_case(known->name, name))
            return true;
    return false;
}

/* Returns the file that serves the import, or NULL after noting why none does. */
static const char *follow_import(const struct host *host, struct dll_facts *dll, const char *user,
                                 const struct pe_import *import)
{
    struct failed_import failed = {.name = import->library, .needed_by = user, .function = ""};
    struct pe_file file = take_import(host, dll->reads_vendors ? NULL : dll->path, &failed);
    const char *lacking = first_lacking(import, &file);
    if (!failed.path) {
        failed.problem = IMPORT_MISSING;
    } else if (file.binary.state != BINARY_USABLE) {
        failed.problem = IMPORT_UNUSABLE;
    } else if (lacking) {
        failed.problem = IMPORT_LACKS_FUNCTION;
        failed.function = lacking;
    } else {
        return failed.path;
    }
    failed.found_in = folder_with_copy(host->arena, dll, import);
    LIST_ADD(host->arena, dll->failed_imports, failed);
    return NULL;
}

void find_failed_imports(const struct host *host, struct dll_facts *dll)
{
    string_list queue = {0};
    if (dll->path)
        LIST_ADD(host->arena, queue, dll->path);
    for (size_t next = 0; next < queue.count && next < MOST_DEPENDENCIES; next++) {
        const char *user = queue.items[next];
        struct pe_file file = read_pe(host->arena, user);
        EACH(import, file.imports) {
            if (is_api_set(import->library) || has_failed(dll, import->library) ||
                dll->failed_imports.count == MOST_DEPENDENCIES)
                continue;
            const char *path = follow_import(host, dll, user, import);
            /* A DLL that this process has loaded lacks nothing. */
            if (path && !list_has(&queue, path) && !GetModuleHandleW(widened(host->arena, path)))
                LIST_ADD(host->arena, queue, path);
        }
    }
}
