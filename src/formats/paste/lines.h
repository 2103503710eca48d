/* From text as it was pasted to the lines that clinfo printed. */
#ifndef CLINFO_PASTE_LINES_H
#define CLINFO_PASTE_LINES_H

#include "labels.h"

/* A line ends at either. The second stands for an HTML break, which is no new line of the file. */
#define LINE_ENDS "\n\v"
#define BLANKS " \t"
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyz0123456789_"

/* These two shorten the text in place, and keep the count of its lines. The first takes out colour
 * codes, markup and odd spaces and line ends; the second, what stands before each line. */
void strip_markup(char *bytes, size_t size);
void strip_prefixes(const label_index *labels, char *text);
/* Changes a space into a line end where a row starts in the middle of a line. */
void break_run_on_lines(const label_index *labels, char *text);

const char *line_after(const char *line);
/* After the "> " of a quotation. */
const char *after_quotes(const char *line);
/* Whether the text starts as only a line of a dump does. */
bool starts_dump_line(const label_index *labels, const char *text);
/* Whether the line could be a part of a list of extensions, and has an underscore. */
bool has_only_names(const char *line);
bool is_fence(const char *line);
bool is_extension_row(const struct label *label);
bool ends_in_piece_of_a_name(const char *list);

/* Gives one line at a time, and joins those that a terminal or a mail program has wrapped. */
struct lines {
    const label_index *labels;
    const char *next;
    size_t next_number;
    size_t width; /* of the longest line that has a label */
    enum { UNWRAPPED, WRAPPED_AT_SPACES, WRAPPED_ANYWHERE, CHOPPED } wrapping;
    bool has_raw_list;
    /* The line that was given last. */
    struct text text;
    const char *start;
    size_t number;
    bool unfinished; /* its end may be missing */
};
struct lines open_lines(const label_index *labels, const char *text);
bool next_line(struct lines *lines);
/* Goes on from a place at or after the start of the line that was given last. */
void continue_at(struct lines *lines, const char *place);

#endif
