#include "clinfo/cli.h"

#include "clinfo/os.h"
#include "clinfo/worker.h"

int main(int argc, char **argv)
{
    struct arena arena = {0};
    if (!os_start(&arena, &argc, &argv))
        return STATUS_TROUBLE;
    serve_if_worker(argc, argv);

    struct options options;
    const char *problem = parse_options(&arena, argc, argv, &options);
    enum status status = STATUS_TROUBLE;
    if (problem) {
        struct text shown = {0};
        text_add(&shown, "clinfo: ");
        text_add_shown(&shown, usage_error_as_shown(&arena, argv, problem));
        text_add(&shown, "\n");
        write_all(STANDARD_ERROR, shown.data, shown.length);
        text_free(&shown);
    } else {
        status = run_command(&arena, &options);
    }
    arena_free(&arena);
    return (int)status;
}
