/* Building a document, and what its sinks ask of it. */
#include "clinfo/document.h"

#include <string.h>

static void *copied(struct arena *arena, const void *value, size_t size)
{
    return memcpy(arena_array(arena, 1, size), value, size);
}

struct block *doc_add(struct block *parent, struct block block)
{
    block.arena = parent->arena;
    struct block *added = copied(parent->arena, &block, sizeof block);
    LIST_ADD(parent->arena, parent->children, added);
    return added;
}

struct block *doc_line(struct block *parent, enum colour colour, const char *label,
                       const char *text)
{
    return doc_add(parent, (struct block){.colour = colour, .label = label, .text = text});
}

struct block *doc_block(struct block *parent, enum block_kind kind, const char *text)
{
    return doc_add(parent, (struct block){.kind = kind, .text = text});
}

struct block *doc_text(struct block *parent, const char *text)
{
    return doc_block(parent, strchr(text, '\n') ? BLOCK_CODE : BLOCK_LINE, text);
}

struct block *doc_only(struct block *parent, unsigned sinks)
{
    return doc_add(parent, (struct block){.kind = BLOCK_GROUP, .only = sinks});
}

struct block *doc_verdict(struct block *parent, enum colour colour, const char *text)
{
    return doc_add(parent, (struct block){.kind = BLOCK_VERDICT, .colour = colour, .text = text});
}

struct block *doc_case(struct block *parent, struct test_case test)
{
    return doc_add(parent, (struct block){.only = SINK_JUNIT, .test = test});
}

struct block *doc_table(struct block *parent, struct table table)
{
    return doc_add(parent, (struct block){.kind = BLOCK_TABLE,
                                          .table = copied(parent->arena, &table, sizeof table)});
}

struct block *doc_sheet(struct block *parent, struct sheet sheet)
{
    return doc_add(parent, (struct block){.kind = BLOCK_SHEET,
                                          .only = SINK_PAGES,
                                          .sheet = copied(parent->arena, &sheet, sizeof sheet)});
}

bool block_shows_in(const struct block *block, enum sink_kind sink)
{
    return !block->only || (block->only & sink);
}

static void add_shown(block_list *list, const struct block *parent, enum sink_kind sink)
{
    EACH(child, parent->children) {
        if (!block_shows_in(*child, sink) || (*child)->kind == BLOCK_VERDICT)
            continue;
        if ((*child)->kind == BLOCK_GROUP)
            add_shown(list, *child, sink);
        else
            LIST_ADD(parent->arena, *list, *child);
    }
}

block_list children_in(const struct block *block, enum sink_kind sink)
{
    block_list list = {0};
    add_shown(&list, block, sink);
    return list;
}

const struct block *verdict_in(const struct block *block, enum sink_kind sink)
{
    const struct block *gravest = block->kind == BLOCK_VERDICT ? block : NULL;
    EACH(child, block->children) {
        const struct block *verdict = verdict_in(*child, sink);
        if (verdict && (!gravest || verdict->colour >= gravest->colour))
            gravest = verdict;
    }
    return block_shows_in(block, sink) ? gravest : NULL;
}

bool has_failed_case(const struct block *block)
{
    EACH(child, block->children)
        if (has_failed_case(*child))
            return true;
    return block->test.result == CASE_FAILED || block->test.result == CASE_ERROR;
}

const char *block_joint(const struct block *block)
{
    return block->joint ? block->joint : block->label && block->text && *block->text ? ": " : "";
}
