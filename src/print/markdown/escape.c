/* A backslash is not enough: GitHub finds @mentions, #references and :emoji: after it has parsed
 * the Markdown, in all but code. So each word that is not plainly harmless is set as code. */
#include "markdown.h"

#include <string.h>

static bool is_harmless(const char *word, bool starts_line)
{
    const char *colon = strchr(word, ':');
    const char *after_digits = word + strspn(word, "0123456789");
    bool starts_block =
        !word[strspn(word, "-+=:")] ||
        (after_digits > word && strlen(after_digits) == 1 && strchr(".)", *after_digits));
    /* An emoji's name has a letter, or is one of +1, -1, 100 and 1234; a time of day is none. */
    bool is_time = matches_pattern("*[0-9]:[0-5][0-9]:[0-5][0-9]*", word) &&
                   !word[strspn(word, "0123456789:-TZ.,")];
    return !word[strcspn(word, "@#_*~[]<>&`\\|$^{}")] && !(starts_line && starts_block) &&
           (!colon || is_time || (colon[1] != '/' && !strchr(colon + 1, ':'))) &&
           !find_ignoring_case(word, "www.") && !find_ignoring_case(word, "GH-");
}

static size_t longest_run_of_backticks(const char *text)
{
    size_t longest = 0;
    for (size_t run = 0; (text = strchr(text + run, '`'));) {
        run = strspn(text, "`");
        longest = run > longest ? run : longest;
    }
    return longest;
}

static void add_backticks(struct text *out, size_t count)
{
    while (count--)
        text_add(out, "`");
}

static void add_span(struct text *out, enum markdown_place place, const char *code)
{
    size_t inside = longest_run_of_backticks(code);
    if (place == IN_HTML_TAG) {
        text_add(out, "<code>");
        text_add_as_markup(out, code);
        text_add(out, "</code>");
        return;
    }
    add_backticks(out, inside + 1);
    text_add_spaces(out, inside > 0);
    for (; *code; code++) {
        text_add(out, *code == '|' && place == IN_CELL ? "\\" : "");
        text_add_n(out, code, 1);
    }
    text_add_spaces(out, inside > 0);
    add_backticks(out, inside + 1);
}

void markdown_text(struct page *page, enum markdown_place place, const char *text)
{
    string_list words = split(page->arena, shown_text(page->arena, text ? text : ""), " ");
    EACH(word, words) {
        text_add_spaces(&page->text, word > words.items);
        if (is_harmless(*word, word == words.items && place == IN_LINE)) {
            text_add(&page->text, *word);
            continue;
        }
        string_list run = {word, 1};
        for (; word + 1 < word_end && !is_harmless(word[1], false); word++)
            run.count++;
        const char *code = joined(page->arena, &run, " ");
        size_t length = strlen(code);
        length -= length > 1 && strchr(",.;:", code[length - 1]);
        add_span(&page->text, place, arena_copy_n(page->arena, code, length));
        text_add(&page->text, code + length);
    }
}

void markdown_bold(struct page *page, enum markdown_place place, const char *text)
{
    bool is_empty = !text || !text[strspn(text, " ")];
    text_add(&page->text, is_empty ? "" : "**");
    markdown_text(page, place, text);
    text_add(&page->text, is_empty ? "" : "**");
}

static void add_fence(struct page *page, size_t indent, const char *code)
{
    enum { SHORTEST_FENCE = 3 };
    size_t length = longest_run_of_backticks(code) + 1;
    text_add_spaces(&page->text, indent);
    add_backticks(&page->text, length > SHORTEST_FENCE ? length : SHORTEST_FENCE);
    page_end_line(page);
}

void markdown_code(struct page *page, size_t indent, const char *text)
{
    add_fence(page, indent, text);
    for (const char *line = text; *line;) {
        size_t length = strcspn(line, "\n");
        if (length)
            page_block(page, indent, arena_copy_n(page->arena, line, length));
        else
            page_end_line(page);
        line += length + (line[length] != '\0');
    }
    add_fence(page, indent, text);
}
