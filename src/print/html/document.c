/* The frame of a page, and its escaping. */
#include "html.h"

#include "html_assets.h"

#include <stdlib.h>
#include <string.h>

void html(struct page *page, const char *markup, ...)
{
    va_list arguments;
    va_start(arguments, markup);
    for (const char *hole = NULL; (hole = strchr(markup, '%')); markup = hole + 1) {
        text_add_n(&page->text, markup, (size_t)(hole - markup));
        const char *text = va_arg(arguments, const char *);
        text_add_as_markup(&page->text, text ? text : "");
    }
    va_end(arguments);
    text_add(&page->text, markup);
}

const char *tone_of(enum colour colour)
{
    static const char *const tones[] = {[PLAIN] = "",    [BOLD] = "strong",    [GREEN] = "good",
                                        [CYAN] = "note", [YELLOW] = "warning", [RED] = "error"};
    return tones[colour];
}

const char *count_text(struct page *page, size_t count)
{
    return arena_printf(page->arena, "%zu", count);
}

/* The policy names the style sheet and the script by their SHA-256, which the build gives in hex.
 */
static const char *base64_of_digest(struct arena *arena, const char *hex)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *padded = arena_printf(arena, "%s00", hex);
    char *text = arena_array(arena, strlen(padded), 1);
    char *end = text;
    for (const char *at = padded; *at; at += 3) {
        unsigned long bits = strtoul(arena_copy_n(arena, at, 3), NULL, 16);
        *end++ = digits[bits >> 6];
        *end++ = digits[bits & 63];
    }
    end[-1] = '=';
    return text;
}

void open_document(struct page *page, const struct document *document)
{
    const struct block *verdict = verdict_in(&document->body, SINK_HTML);
    const char *kind = document->kind, *title = document->title;
    html(page,
         "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
         "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
         "style-src 'sha256-%'; script-src 'sha256-%'; base-uri 'none'; form-action 'none'\">\n"
         "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
         "<title>%: %</title>\n<style>",
         base64_of_digest(page->arena, page_css_sha256),
         base64_of_digest(page->arena, page_js_sha256), kind, title);
    text_add(&page->text, page_css);
    html(page, "</style>\n</head>\n<body>\n<header>\n<p class=\"kind\">%</p>\n<h1>%</h1>\n", kind,
         title);
    if (verdict)
        html(page, "<p class=\"verdict %\">%</p>\n", tone_of(verdict->colour), verdict->text);
    html(page, "</header>\n<main>\n");
}

void close_document(struct page *page)
{
    html(page, "</main>\n<footer>clinfo-ng %</footer>\n<script>", CLINFO_VERSION);
    text_add(&page->text, page_js);
    html(page, "</script>\n</body>\n</html>\n");
}
