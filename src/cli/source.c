/* Where a report comes from: a file, or the drivers. */
#include "command.h"

#include <errno.h>
#include <string.h>

struct report *read_report_file(struct command *command, const char *path)
{
    struct text bytes = {0};
    int error = read_input(path, MAX_REPORT_BYTES, &bytes);
    const char *problem = error ? strerror(error) : NULL;
    struct report *report =
        error ? NULL : report_parse(command->arena, bytes.data, bytes.length, &problem);
    text_free(&bytes);
    if (!report)
        complain(command, "cannot read %s: %s", strcmp(path, "-") == 0 ? "standard input" : path,
                 problem);
    return report;
}

struct report *obtain_report(struct command *command, const struct request *request)
{
    const struct options *options = command->options;
    const char *path = options->from ? options->from : options->new_report;
    if (path)
        return read_report_file(command, path);
    struct report *report = gather(request, &command->isolation);
    if (!report)
        complain(command, "cannot start a worker process: %s; try --no-isolate", strerror(errno));
    return report;
}
