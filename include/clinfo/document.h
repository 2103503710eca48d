/* A mode describes its output once, as a tree of blocks, and a sink lays that out: as text, HTML,
 * Markdown or JUnit. Texts may hold any bytes; each sink escapes them. Nothing is copied but what
 * says so, so all must last until the document has been printed. */
#ifndef CLINFO_DOCUMENT_H
#define CLINFO_DOCUMENT_H

#include "clinfo/compare.h"
#include "clinfo/page.h"

enum sink_kind {
    SINK_TEXT = 1 << 0,
    SINK_HTML = 1 << 1,
    SINK_MARKDOWN = 1 << 2,
    SINK_JUNIT = 1 << 3,
    SINK_PAGES = SINK_HTML | SINK_MARKDOWN,
};

enum block_kind {
    BLOCK_LINE,    /* "label: text", with its children indented under it */
    BLOCK_CARD,    /* a line that a page sets off with its children, as it does a finding */
    BLOCK_ROW,     /* a line whose subject, label and text align with those of the rows beside it */
    BLOCK_HEADING, /* `text` */
    BLOCK_FOLD,    /* `text` is the title of children that a page hides until they are asked for */
    BLOCK_GROUP,   /* only its children */
    BLOCK_GRID,    /* the same, and side by side in HTML */
    BLOCK_CODE,    /* `text`, with its lines kept */
    BLOCK_COMMAND, /* `text`, never wrapped, so that it can be pasted */
    BLOCK_TABLE,   /* a terminal that is too narrow for it shows its children, if it has any */
    BLOCK_SHEET,   /* devices side by side; only on a page */
    BLOCK_VERDICT, /* `text`. Only the gravest is shown: last in text, and first on a page. */
};

enum case_result { CASE_PASSED, CASE_FAILED, CASE_SKIPPED, CASE_ERROR /* it could not be run */ };

/* What a block is to JUnit. */
struct test_case {
    const char *suite; /* such as "compare"; NULL if the block is no case */
    const char *name;
    enum case_result result;
    const char *message;  /* one line, or NULL */
    const char *evidence; /* any number of lines. If NULL, a block with children is its own. */
};

struct table {
    string_list cells; /* row after row, the heads first */
    size_t columns;
    unsigned right_aligned; /* a bit for each column */
};

struct column {
    const char *caption;
    const struct part *device;
    size_t count;                 /* of such devices, or 0 to leave that row out */
    size_t namesakes;             /* the machine's devices of that name, these included */
    const slow_figure_list *slow; /* the machine's, which are marked; or NULL */
};
typedef LIST(struct column) column_list;

/* The rows that differ are marked. With `across_machines`, so is each cell that is unlike the first
 * column's, and each member that a set has lost or gained, and only those rows show at first.
 * Without, only the cells that set a device apart from the first of its model are. */
struct sheet {
    struct focus focus;
    column_list columns;
    bool across_machines;
};

typedef LIST(struct block *) block_list;

/* Any field may be left out. */
struct block {
    enum block_kind kind;
    enum colour colour;  /* of the label, or of the text if there is no label */
    const char *subject; /* a row's first cell, with the spaces that align it in text */
    const char *label;
    const char *id;    /* after the label, as in "error[no-loader]" */
    const char *joint; /* between the label and the text, in place of ": " */
    const char *text;
    bool apart;    /* in text, an empty line comes before it */
    bool open;     /* a fold starts open */
    unsigned only; /* the sinks that show it and its children; 0 for all */
    struct test_case test;
    union {
        const struct table *table;
        const struct sheet *sheet;
    };
    /* Set by doc_add(): */
    struct arena *arena;
    block_list children;
};

/* Starts as {.body = {.kind = BLOCK_GROUP, .arena = ...}}. */
struct document {
    const char *kind;  /* a page's, such as "OpenCL report" */
    const char *title; /* a page's, such as "2 x NVIDIA H100" */
    struct block body;
};

/* Each adds a last child to `parent`, and returns it. */
struct block *doc_add(struct block *parent, struct block block);
struct block *doc_line(struct block *parent, enum colour colour, const char *label,
                       const char *text);
/* A plain line, or code if the text has several. */
struct block *doc_text(struct block *parent, const char *text);
/* For a kind that needs no more than a text. */
struct block *doc_block(struct block *parent, enum block_kind kind, const char *text);
/* A group that only these sinks show. */
struct block *doc_only(struct block *parent, unsigned sinks);
struct block *doc_verdict(struct block *parent, enum colour colour, const char *text);
/* A case that only JUnit shows. */
struct block *doc_case(struct block *parent, struct test_case test);
/* These copy the struct. */
struct block *doc_table(struct block *parent, struct table table);
struct block *doc_sheet(struct block *parent, struct sheet sheet);

/* ---- Sinks ---- */

void print_text(struct page *page, const struct block *block);
/* The same, unwrapped and without colour, as a string in the block's arena. */
const char *block_text(const struct block *block);
void print_html(struct page *page, const struct document *document);
void print_markdown(struct page *page, const struct document *document);
const char *junit_xml(const struct document *document);

/* For the sinks. */
bool block_shows_in(const struct block *block, enum sink_kind sink);
/* Those that the sink shows in place, with each group replaced by its own. */
block_list children_in(const struct block *block, enum sink_kind sink);
const char *block_joint(const struct block *block);
/* The last of the gravest that the sink shows, or NULL. */
const struct block *verdict_in(const struct block *block, enum sink_kind sink);
bool has_failed_case(const struct block *block);

#endif
