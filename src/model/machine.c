/* Small questions about the machine's facts. */
#include "clinfo/machine.h"

#include <errno.h>
#include <string.h>

static enum fault_code code_of(int error_number)
{
    static const struct {
        int number;
        enum fault_code code;
    } codes[] = {{0, FAULT_NONE},           {ENOENT, FAULT_MISSING},
                 {EACCES, FAULT_DENIED},    {EPERM, FAULT_NOT_PERMITTED},
                 {EROFS, FAULT_READ_ONLY},  {ENOSPC, FAULT_NO_SPACE},
                 {ENOMEM, FAULT_NO_MEMORY}, {ENODEV, FAULT_NO_DEVICE},
                 {ENXIO, FAULT_NO_DEVICE},  {EBUSY, FAULT_BUSY},
                 {EMFILE, FAULT_TOO_MANY},  {EAGAIN, FAULT_TOO_MANY}};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        if (codes[i].number == error_number)
            return codes[i].code;
    return FAULT_OTHER;
}

struct fault fault_of(struct arena *arena, int error_number)
{
    return (struct fault){code_of(error_number),
                          error_number ? arena_copy(arena, strerror(error_number)) : ""};
}

const char *icd_origin(const struct icd_file *file)
{
    return file->path ? file->path : file->variable;
}

string_list registered_libraries(struct arena *arena, const struct registry *registry)
{
    string_list libraries = {0};
    EACH(file, registry->files)
        if (file->problem == ICD_SOUND)
            LIST_ADD(arena, libraries, file->library);
    return libraries;
}

const char *machine_variable(const struct machine *machine, const char *name)
{
    EACH(variable, machine->variables)
        if (strcmp(variable->name, name) == 0)
            return variable->value;
    return NULL;
}

const struct limit_kind *limit_with_option(const char *option)
{
    static const struct limit_kind kinds[] = {
#define LIMIT(resource, letter, unit_setting, ...) {letter, unit_setting},
#include "clinfo/limits.def"
#undef LIMIT
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strcmp(kinds[i].option, option) == 0)
            return &kinds[i];
    return NULL;
}
