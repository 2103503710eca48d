/* --diff. */
#include "clinfo/print_comparison.h"

static struct block *add_signed(struct block *parent, enum colour colour, const char *sign,
                                const char *text)
{
    return doc_add(parent,
                   (struct block){.colour = colour, .label = sign, .joint = " ", .text = text});
}

static void add_items(struct block *parent, enum colour colour, const char *sign,
                      const string_list *items)
{
    if (items->count)
        add_signed(parent, colour, sign, joined(parent->arena, items, ", "));
}

static void describe_change(struct block *parent, const struct difference *difference,
                            const struct change *change)
{
    struct arena *arena = parent->arena;
    struct change_words words = words_for_change(arena, difference, change);
    if (words.old) {
        doc_line(parent, PLAIN, words.subject,
                 arena_printf(arena, "%s -> %s", words.old, words.new));
        return;
    }
    struct block *set =
        doc_add(parent, (struct block){.label = words.subject, .joint = ":", .text = ""});
    add_items(set, RED, "-", &change->removed);
    add_items(set, GREEN, "+", &change->added);
}

/* Rows that came or went with an extension or a version are only named, as that is the news. */
static void describe_changes(struct block *parent, const struct difference *difference)
{
    static const char *const labels[] = {"now has", "no longer has"};
    string_list named[2] = {0};
    EACH(change, difference->changes) {
        int direction = change_follows_gate(difference, change);
        if (direction)
            LIST_ADD(parent->arena, named[direction < 0], row_name(parent->arena, change->id));
        else
            describe_change(parent, difference, change);
    }
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (named[i].count)
            doc_line(parent, PLAIN, labels[i], joined(parent->arena, &named[i], ", "));
}

/* Each is a failed case. */
static struct block *add_card(struct block *parent, enum colour colour, const char *label,
                              const char *text)
{
    struct block *card = add_signed(parent, colour, label, text);
    const char *line = arena_printf(parent->arena, "%s %s", label, text);
    card->kind = BLOCK_CARD;
    card->test = (struct test_case){"diff", line, CASE_FAILED, line, NULL};
    return card;
}

static void describe_difference(struct block *parent, const struct difference *difference)
{
    struct arena *arena = parent->arena;
    const struct part *old = difference->old;
    const struct part *new = difference->new;
    char sign = (char)(!old ? '+' : !new ? '-' : '~');
    describe_changes(add_card(parent,
                              !old   ? GREEN
                              : !new ? RED
                                     : YELLOW,
                              arena_printf(arena, "%c %s", sign, part_kind(difference->scope)),
                              part_title(arena, new ? new : old)),
                     difference);
}

static void describe_trouble(struct block *parent, const char *kind,
                             const struct statement_change *change)
{
    add_card(parent, change->new ? RED : GREEN,
             arena_printf(parent->arena, "%c %s", change->new ? '+' : '-', kind),
             change->new ? change->new : change->old);
}

static void describe_doubt(struct block *parent, const char *name, const char *doubt)
{
    if (doubt)
        add_card(parent, YELLOW, "? not known",
                 arena_printf(parent->arena, "for %s, as %s", name, doubt));
}

static void describe_host_changes(struct block *parent, const struct diff *diff)
{
    if (!diff->host.count)
        return;
    struct block *card =
        doc_block(parent, BLOCK_CARD,
                  diff_passes(diff)     ? "The host changed, and OpenCL did not:"
                  : diff_is_empty(diff) ? "The host changed:"
                                        : "The host changed too, which is the likely reason:");
    card->colour = CYAN;
    EACH(fact, diff->host)
        doc_line(card, PLAIN, fact->subject,
                 arena_printf(parent->arena, "%s -> %s", fact->old ? fact->old : "none",
                              fact->new ? fact->new : "none"));
}

void describe_diff(struct document *document, const struct diff *diff, const char *old_name,
                   const char *new_name)
{
    struct block *body = &document->body;
    struct arena *arena = body->arena;
    document->kind = "OpenCL differences";
    document->title = arena_printf(arena, "From %s to %s", old_name, new_name);
    EACH(difference, diff->differences)
        describe_difference(body, difference);
    EACH(failure, diff->failures)
        describe_trouble(body, "failure", failure);
    EACH(error, diff->errors)
        describe_trouble(body, arena_printf(arena, "error[%s]", error->subject), error);
    describe_doubt(body, old_name, diff->old_doubt);
    describe_doubt(body, new_name, diff->new_doubt);
    describe_host_changes(body, diff);
    /* Text is silent where nothing differs, as diff is. */
    struct block *pages = doc_only(body, SINK_PAGES);
    if (diff_passes(diff)) {
        doc_verdict(pages, GREEN, "No difference");
        doc_case(body, (struct test_case){.suite = "diff", .name = "no difference"});
    } else if (diff_is_empty(diff)) {
        doc_verdict(pages, YELLOW,
                    diff_has_no_device(diff) ? "There is no device to compare"
                                             : "Too little is known to call them equal");
    } else {
        struct points points = points_of(arena, diff, &(machine_list){0});
        doc_verdict(pages, YELLOW, headline_of(arena, &points));
    }
}
