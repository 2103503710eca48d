/* --help and --version. */
#include "command.h"

static enum status show_help(struct command *command)
{
    enum { USAGE_WIDTH = 23 };
    struct arena *arena = command->arena;
    struct text *text = &command->out.text;
    text_add(text, "Usage: clinfo [OPTION]...\n"
                   "Show the OpenCL platforms and devices, or say why one is missing.\n");
    for (const struct option_row *row = option_table; row < option_table + OPTION_COUNT; row++) {
        if (row->heading)
            text_addf(text, "\n%s:\n", row->heading);
        const char *usage =
            arena_printf(arena, row->kind == ARGUMENT_WHEN ? "%s--%s[=%s]" : "%s--%s %s",
                         row->letter ? arena_printf(arena, "-%c, ", row->letter) : "", row->name,
                         row->argument ? row->argument : "");
        text_addf(text, "  %-*s %s\n", USAGE_WIDTH, usage, row->help);
    }
    text_add(text, "\nExamples:\n"
                   "  clinfo --doctor -- python3 train.py\n"
                   "  clinfo --report > report.md\n"
                   "  clinfo --require 'type=gpu, cl_khr_fp64, global-mem-size>=1GiB'\n"
                   "  clinfo --from pasted.txt --doctor\n"
                   "  clinfo --compare node*.json\n"
                   "See clinfo(1) for the conditions and the exit statuses.\n");
    return STATUS_DONE;
}

static enum status show_version(struct command *command)
{
    text_add(&command->out.text, "clinfo version " CLINFO_VERSION " (clinfo-ng)\n");
    return STATUS_DONE;
}

const struct mode help_mode = {.show = show_help};
const struct mode version_mode = {.show = show_version};
