/* Which Windows this is, and who runs the program. */
#include "inspect.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_BUILD_OF_WINDOWS_11 = 22000 };

/* Above medium integrity, as an administrator's prompt and a service are. */
bool is_elevated(void)
{
    union {
        TOKEN_MANDATORY_LABEL label;
        char room[TOKEN_INTEGRITY_LEVEL_MAX_SIZE];
    } level;
    DWORD size;
    if (!GetTokenInformation(GetCurrentProcessToken(), TokenIntegrityLevel, &level, sizeof level,
                             &size))
        return false;
    PSID sid = level.label.Label.Sid;
    return *GetSidSubAuthority(sid, *GetSidSubAuthorityCount(sid) - 1U) >
           SECURITY_MANDATORY_MEDIUM_RID;
}

static const char *version_value(struct arena *arena, const char *name)
{
    return value_named(arena, "HKLM\\SOFTWARE\\Microsoft\\Windows NT\\CurrentVersion", name).text;
}

static const char *system_name(struct arena *arena, const char *build)
{
    char *name = arena_copy(arena, version_value(arena, "ProductName"));
    /* Windows 11 still calls itself Windows 10 there. */
    if (starts_with(name, "Windows 10") && strtoul(build, NULL, 10) >= FIRST_BUILD_OF_WINDOWS_11)
        name[strlen("Windows 1")] = '1';
    const char *(*wine_version)(void) =
        (void *)GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version");
    return wine_version ? arena_printf(arena, "%s (wine %s)", name, wine_version()) : name;
}

static const char *variable_or_empty(const struct host *host, const char *name)
{
    const char *value = variable_in(&host->environment, name);
    return value ? value : "";
}

static const char *name_from(struct arena *arena, BOOL(WINAPI *get)(wchar_t *, DWORD *))
{
    wchar_t name[MAX_PATH];
    DWORD length = COUNT_OF(name);
    return get(name, &length) ? narrowed(arena, name) : "";
}

struct system_facts inspect_system(const struct host *host)
{
    struct arena *arena = host->arena;
    const char *build = version_value(arena, "CurrentBuildNumber");
    return (struct system_facts){.kind = SYSTEM_WINDOWS,
                                 .name = system_name(arena, build),
                                 .ids = "windows",
                                 .kernel = arena_printf(arena, "NT build %s", build),
                                 .machine = variable_or_empty(host, "PROCESSOR_ARCHITECTURE"),
                                 .program = own_architecture(),
                                 .libc = "UCRT",
                                 .board_compatible = "",
                                 .root = "",
                                 .is_root = is_elevated(),
                                 .user = name_from(arena, GetUserNameW),
                                 .home = variable_or_empty(host, "USERPROFILE"),
                                 .hostname = name_from(arena, GetComputerNameW)};
}

struct package_summary package_of(const struct host *host, const char *file)
{
    (void)host;
    return (struct package_summary){.file = file};
}
