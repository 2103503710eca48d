#include "clinfo/cli.h"

#include <fcntl.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    /* If a standard descriptor were closed, a worker's pipe would take its place. */
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++)
        if (fcntl(standard, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
            return STATUS_TROUBLE;

    struct arena arena = {0};
    struct options options;
    const char *problem = parse_options(&arena, argc, argv, &options);
    enum status status = STATUS_TROUBLE;
    if (problem) {
        struct text shown = {0};
        text_add_shown(&shown, problem);
        fprintf(stderr, "clinfo: %s\n", text_finish(&shown, &arena));
    } else {
        status = run_command(&arena, &options);
    }
    arena_free(&arena);
    return (int)status;
}
