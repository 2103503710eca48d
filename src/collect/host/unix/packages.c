/* Asks the package manager's own files which packages there are, and which version is installed. */
#include "unix.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_LINE = 256, LARGEST_STATUS = 32 << 20 };

static const char name_key[] = "Package: ";

static string_list names_we_may_advise(struct arena *arena, enum distribution distribution)
{
    string_list names = {0};
    for (size_t i = 0; i < package_count; i++) {
        const char *choices = packages[i].names[distribution];
        string_list alternatives = split(arena, choices ? choices : "", "|");
        EACH(name, alternatives)
            LIST_ADD(arena, names, *name);
    }
    return names;
}

static void read_apt_list(struct arena *arena, const char *path, const string_list *wanted,
                          struct package_index *index)
{
    FILE *file = fopen(path, "re");
    char line[LONGEST_LINE];
    while (file && fgets(line, sizeof line, file)) {
        if (line[0] != 'P' || !starts_with(line, name_key))
            continue;
        char *name = line + strlen(name_key);
        name[strcspn(name, "\r\n")] = '\0';
        index->readable = true;
        if (list_has(wanted, name) && !list_has(&index->has, name))
            LIST_ADD(arena, index->has, arena_copy(arena, name));
    }
    if (file)
        fclose(file);
}

/* Only apt keeps its index as plain text, and container images have even that compressed. */
void read_package_index(const struct host *host, struct machine *machine)
{
    string_list wanted = names_we_may_advise(host->arena, distribution_of(&machine->system));
    string_list lists = host_glob(host, "/var/lib/apt/lists/*_Packages");
    machine->packages = (struct package_index){.asked = true};
    EACH(path, lists)
        read_apt_list(host->arena, *path, &wanted, &machine->packages);
}

const char *dpkg_version(const struct host *host, const char *package)
{
    static const char version_key[] = "\nVersion: ";
    struct arena scratch = {0};
    const char *status =
        read_regular_file(&scratch, host_path(host, "/var/lib/dpkg/status"), LARGEST_STATUS, NULL);
    const char *entry =
        status ? strstr(status, arena_printf(&scratch, "%s%s\n", name_key, package)) : NULL;
    const char *end = entry ? strstr(entry, "\n\n") : NULL;
    const char *version = entry ? strstr(entry, version_key) : NULL;
    version = version && (!end || version < end) ? version + strlen(version_key) : NULL;
    version = version ? valid_utf8(host->arena, version, strcspn(version, "\n")) : NULL;
    arena_free(&scratch);
    return version;
}

const char *installed_version(const struct host *host, enum software software)
{
    const char *name = packages[software].names[ARCH];
    string_list folders =
        name ? host_glob(host, arena_printf(host->arena, "/var/lib/pacman/local/%s-[0-9]*", name))
             : (string_list){0};
    if (name && folders.count)
        return base_name(folders.items[0]) + strlen(name) + 1;
    name = packages[software].names[DEBIAN];
    return name ? dpkg_version(host, name) : NULL;
}
