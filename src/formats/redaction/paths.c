/* A path keeps the system's own folders, known words and the names of drivers' files. Each other
 * part gets a placeholder, so that equal paths stay equal and a folder still holds its files. */
#include "clinfo/knowledge.h"
#include "redaction.h"

#include <string.h>

static bool has_drive(const char *text)
{
    return is_letter(text[0]) && text[1] == ':' && text[2] && strchr("/\\", text[2]);
}

bool starts_as_path(const char *text)
{
    return *text == '/' || *text == '\\' || *text == '~' || starts_with(text, "./") ||
           starts_with(text, "../") || has_drive(text);
}

bool is_system_path(const char *path)
{
    static const char *const folders[] = {"/bin/",
                                          "/boot/",
                                          "/dev/",
                                          "/etc/",
                                          "/gnu/store/",
                                          "/lib/",
                                          "/lib32/",
                                          "/lib64/",
                                          "/Library/",
                                          "/nix/store/",
                                          "/opt/",
                                          "/proc/",
                                          "/run/opengl-driver",
                                          "/sbin/",
                                          "/snap/",
                                          "/sys/",
                                          "/system/",
                                          "/usr/",
                                          "/var/lib/flatpak/",
                                          "/var/lib/snapd/",
                                          "/vendor/",
                                          "/data/data/com.termux/files/usr/",
                                          "\\Windows\\",
                                          "\\Program Files",
                                          "HKLM\\",
                                          "HKCU\\"};
    path += has_drive(path) ? 2 : 0;
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (starts_ignoring_case(path, folders[i]))
            return true;
    return false;
}

/* Rules tell a file's type by its ending, and a dot file by its start. */
static void add_placeholder(struct redaction *redaction, struct text *out, const char *part)
{
    const char *ending = known_ending(part);
    if (is_driver_file(part))
        ending = strstr(part, ".so") ? ".so" : strrchr(part, '.');
    size_t length = *ending ? (size_t)(strstr(part, ending) - part) : strlen(part);
    text_addf(out, "%s%s%s", *part == '.' ? "." : "",
              hidden(redaction, part, is_driver_file(part) ? strlen(part) : length), ending);
}

static void add_part(struct redaction *redaction, struct text *out, const char *path,
                     const char *part, bool is_systems)
{
    bool is_file = is_driver_file(part);
    bool is_known =
        has_only_known_words(redaction, part, strlen(part) - strlen(known_ending(part)));
    bool is_trusted = is_file || (is_systems && !strpbrk(part, "\t\n =@"));
    if ((is_file && family_of(redaction->arena, part) != FAMILY_OTHER) ||
        (is_known && !has_name(redaction, part, strlen(part), !is_trusted))) {
        text_add(out, part);
    } else if (!is_trusted || has_name(redaction, part, strlen(part), false)) {
        add_placeholder(redaction, out, part);
    } else {
        add_words(redaction, out, path, part, TRUST_ALL_WORDS);
    }
}

/* A colon ends an item of a list, unless it is part of an address on the PCI bus. */
static size_t part_length(const char *at, bool is_systems)
{
    size_t length = strcspn(at, "/\\:;");
    while (is_systems && at[length] == ':' && is_digit(at[length + 1]))
        length += 1 + strcspn(at + length + 1, "/\\:;");
    return length;
}

/* Returns the end of the path, which is the next item's separator in a list. */
static char *add_path(struct redaction *redaction, struct text *out, char *path)
{
    const struct secret *folder = secret_at(redaction, SECRET_FOLDER, path);
    text_add(out, folder ? folder->placeholder : "");
    path += folder ? strlen(folder->text) : 0;
    char *at = path + (starts_with(path, "/ROOT/") ? strlen("/ROOT") : 0);
    bool is_systems = (!folder || strcmp(folder->placeholder, "/ROOT") == 0) && is_system_path(at);
    at += has_drive(at) ? 2 : 0;
    text_add_n(out, path, (size_t)(at - path));
    for (bool is_home = false; *at && !strchr(":;", *at);) {
        size_t separators = strspn(at, "/\\");
        text_add_n(out, at, separators);
        at += separators;
        size_t length = part_length(at, is_systems);
        char next = at[length];
        at[length] = '\0';
        if (is_home && length) {
            learn_secret(redaction, (struct secret){SECRET_NAME, at, NULL});
            text_add(out, hidden(redaction, at, length));
        } else {
            add_part(redaction, out, path, at, is_systems);
        }
        is_home = is_among("home homes users", at, length);
        /* Below these, users choose the names, or serial numbers are part of them. */
        is_systems &= !is_home && !is_among("by-id by-label people shm src tmp temp", at, length);
        is_systems &= !strchr(at, ' ') || starts_with(at, "Program Files");
        at += length;
        *at = next;
    }
    return at;
}

const char *path_redacted(struct redaction *redaction, const char *path)
{
    struct text out = {0};
    for (char *at = arena_copy(redaction->arena, path); *(at = add_path(redaction, &out, at));)
        text_add_n(&out, at++, 1);
    return text_finish(&out, redaction->arena);
}
