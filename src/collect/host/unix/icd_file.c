/* Reads one .icd file. ocl-icd takes its first line and the Khronos loader all of it; each drops
 * one final newline and passes the rest to dlopen, with no trimming, quoting or comments. */
#include "unix.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { LARGEST_ICD_FILE = 8192 };

/* The library that the writer seems to have meant, or "". */
static const char *intended_library(struct arena *arena, const char *bytes, size_t size)
{
    /* Without NULs and byte order marks, UTF-16 of an ASCII path is that path. */
    struct text narrow = {0};
    size_t start = starts_with(bytes, "\xEF\xBB\xBF") ? 3 : 0;
    for (size_t i = start; i < size; i++)
        if (bytes[i] && (unsigned char)bytes[i] < 0xFE)
            text_add_n(&narrow, &bytes[i], 1);
    string_list lines = split(arena, text_finish(&narrow, arena), "\r\n");
    EACH(line, lines) {
        char *name = arena_copy(arena, *line + strspn(*line, " \t\"'"));
        char *comment = *name == '#' ? name : strstr(name, " #");
        size_t length = comment ? (size_t)(comment - name) : strlen(name);
        while (length && strchr(" \t\"'", name[length - 1]))
            length--;
        name[length] = '\0';
        if (length)
            return name;
    }
    return "";
}

static const char *flaw(const char *bytes, const char *taken)
{
    if (starts_with(bytes, "\xEF\xBB\xBF"))
        return "it starts with a UTF-8 byte order mark";
    if (starts_with(bytes, "\xFF\xFE") || starts_with(bytes, "\xFE\xFF") || !bytes[0] || !bytes[1])
        return "it is UTF-16, or has NUL bytes";
    if (strchr(taken, '\r'))
        return "it has Windows line ends (CRLF)";
    const char *start = taken + strspn(taken, " \t");
    if (*start == '"' || *start == '\'')
        return "the name is in quotes";
    if (*start == '#' || strstr(start, " #"))
        return "it has a comment";
    if (!*taken || strchr(taken, '\n'))
        return "it has more than the one line";
    return "there is white space around the name";
}

static struct icd_file unreadable(struct arena *arena, const char *path, int error,
                                  enum loader_kind rules)
{
    struct icd_file file = {
        .path = path, .library = "", .problem = ICD_UNREADABLE, .fault = fault_of(arena, error)};
    struct stat status;
    file.stops_loader =
        rules != LOADER_KHRONOS && stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
    if (error == ENOENT)
        file.detail = entry_exists(path) ? "it is a link to nothing" : "it does not exist";
    else
        file.detail = error == ESPIPE ? "it is a pipe or a device, not a file" : file.fault.text;
    return file;
}

struct icd_file read_icd_file(struct arena *arena, const char *path, enum loader_kind rules)
{
    size_t size = 0;
    const char *bytes = read_regular_file(arena, path, LARGEST_ICD_FILE, &size);
    if (!bytes)
        return unreadable(arena, path, errno, rules);
    bool khronos = rules == LOADER_KHRONOS;
    size_t length = khronos ? size - (size && bytes[size - 1] == '\n') : strcspn(bytes, "\n");
    const char *taken = arena_copy_n(arena, bytes, length);
    struct stat entry;
    struct icd_file file = {.path = path,
                            .library = taken,
                            .detail = "",
                            .is_link = lstat(path, &entry) == 0 && S_ISLNK(entry.st_mode)};
    if (*taken == '/' && path_exists(taken))
        return file;
    /* dlopen("") gives the program, and so the loader's own entry point, which deadlocks the
     * Khronos loader. ocl-icd reads before its buffer when the first byte is NUL. */
    file.stops_loader = khronos ? !*taken : size && !bytes[0];
    file.library = intended_library(arena, bytes, size);
    if (!*file.library) {
        file.problem = ICD_EMPTY;
    } else if (strcmp(file.library, taken) != 0) {
        file.problem = ICD_MALFORMED;
        file.detail = flaw(bytes, taken);
    }
    return file;
}
