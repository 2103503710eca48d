/* Standard output and standard error. */
#include "command.h"

#include <string.h>

static struct page page_for(const struct command *command, int file)
{
    enum { USUAL_WIDTH = 80, NARROWEST = 40 };
    struct terminal terminal = terminal_of(file, &command->host.environment);
    enum colour_choice choice = command->options->colour;
    struct page page = {.arena = command->arena,
                        .colour =
                            choice == COLOUR_AUTO ? terminal.colour : choice == COLOUR_ALWAYS};
    if (terminal.present)
        page.width = terminal.width >= NARROWEST ? terminal.width : USUAL_WIDTH;
    return page;
}

static int write_page(struct page *page, int file)
{
    int error = write_all(file, page->text.data, page->text.length);
    text_truncate(&page->text, 0);
    return error;
}

static void write_out(void *context)
{
    struct command *command = context;
    int error = write_page(&command->out, command->out_file);
    command->out_error = command->out_error ? command->out_error : error;
}

static bool is_stdout(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

static bool file_takes_stdout(const struct options *options)
{
    return is_stdout(options->save) || is_stdout(options->junit);
}

bool stdout_is_document(const struct options *options)
{
    return options->json || options->sink != SINK_TEXT || file_takes_stdout(options);
}

void open_output(struct command *command)
{
    command->out = page_for(command, STANDARD_OUTPUT);
    command->err = page_for(command, STANDARD_ERROR);
    command->out.drain = write_out;
    command->out.drain_context = command;
    /* Drivers in this process may print at any time up to its exit. */
    command->document_file =
        command->options->no_isolate ? divert_standard_output() : STANDARD_OUTPUT;
    command->out_file = command->document_file;
    if (file_takes_stdout(command->options)) {
        command->out_file = STANDARD_ERROR;
        command->out.width = command->err.width;
        command->out.colour = command->err.colour;
    }
}

bool write_document(struct command *command, const char *path, const char *text)
{
    int error = is_stdout(path) ? write_all(command->document_file, text, strlen(text))
                                : write_output(command->arena, path, text);
    if (error)
        complain(command, "cannot write %s: %s", is_stdout(path) ? "the output" : path,
                 strerror(error));
    return !error;
}

void flush_output(struct command *command)
{
    /* What went wrong comes last, where a person at a terminal is looking. */
    write_out(command);
    write_page(&command->err, STANDARD_ERROR);
}

bool close_output(struct command *command)
{
    flush_output(command);
    if (command->out_error) {
        complain(command, "cannot write the output: %s", strerror(command->out_error));
        write_page(&command->err, STANDARD_ERROR);
    }
    text_free(&command->out.text);
    text_free(&command->err.text);
    return !command->out_error;
}

void complain(struct command *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *complaint = arena_vprintf(command->arena, format, arguments);
    va_end(arguments);
    complaint = redact_complaint_if_asked(command, complaint);
    LIST_ADD(command->arena, command->complaints, complaint);
    page_add(&command->err, PLAIN, "clinfo: %s", complaint);
    page_end_line(&command->err);
}
