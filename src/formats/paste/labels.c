/* Gathers every label into one sorted list, and finds the one that a line starts with. */
#include "labels.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_LABEL = 100, LONGEST_TAG = 64, VALUE_COLUMN = 50, ROW_INDENT = 2 };

#define ROW(in, label, row) {.text = (label), .form = FORM_##in, .id = P_##row},
#define ELEMENT(in, label, row)                                                                    \
    {.text = (label), .kind = LABEL_ELEMENT, .form = FORM_##in, .id = P_##row},
#define ELEMENTS(in, stem, end, row)                                                               \
    ELEMENT(in, stem "[0]" end, row)                                                               \
    ELEMENT(in, stem "[1]" end, row) ELEMENT(in, stem "[2]" end, row)
#define BIT(in, label, name)                                                                       \
    {.text = (label), .kind = LABEL_BIT, .form = FORM_##in, .words = (name)},
#define LINE(what, label) {.text = (label), .kind = LABEL_##what, .form = FORM_HUMAN},
static const struct label other_labels[] = {
#include "labels.def"
};

static void add_label(struct arena *arena, label_index *index, struct label label)
{
    bool is_one_word = label.form != FORM_RAW && !strchr(label.text, ' ');
    label.weak = is_one_word || (label.kind != LABEL_ROW && label.kind != LABEL_SECTION);
    LIST_ADD(arena, *index, label);
}

static void add_row(struct arena *arena, label_index *index, enum prop_id id, enum text_form form,
                    const char *text)
{
    size_t width = ROW_INDENT + strlen(text);
    add_label(arena, index,
              (struct label){.text = text + strspn(text, " "),
                             .form = form,
                             .id = id,
                             .padding = width + 2 < VALUE_COLUMN ? VALUE_COLUMN - width : 2});
}

static int by_text(const void *left, const void *right)
{
    return strcmp(((const struct label *)left)->text, ((const struct label *)right)->text);
}

label_index index_labels(struct arena *arena)
{
    label_index index = {0};
    for (size_t i = 0; i < COUNT_OF(other_labels); i++)
        add_label(arena, &index, other_labels[i]);
    for (enum prop_id id = 0; id < PROP_COUNT; id++) {
        const struct prop *prop = &props[id];
        if (prop->label)
            add_row(arena, &index, id, FORM_HUMAN, prop->label);
        if (prop_is_query(id))
            add_row(arena, &index, id, FORM_RAW, prop->name);
        if (prop->alias)
            add_row(arena, &index, id, FORM_RAW, prop->alias);
        if (prop->format == FORMAT_BIT_TABLE)
            for (const struct name *bit = prop->names->list; bit->symbol; bit++)
                add_label(
                    arena, &index,
                    (struct label){.text = bit->words, .kind = LABEL_BIT, .words = bit->words});
    }
    qsort(index.items, index.count, sizeof *index.items, by_text);
    return index;
}

/* Of a tag such as "[NV/0]", with a star for a platform and a minus for an offline device; or 0. */
static size_t tag_length(const char *text)
{
    size_t slash = 1;
    if (*text != '[')
        return 0;
    while (slash < LONGEST_TAG && !strchr("/]\n", text[slash]))
        slash++;
    if (text[slash] != '/')
        return 0;
    size_t end = slash + 1 + strspn(text + slash + 1, "*-0123456789");
    return text[end] == ']' && end > slash + 1 ? end + 1 : 0;
}

static bool ends_word(char c)
{
    return !c || c == ' ' || c == '\t' || c == '\n' || c == '\v';
}

struct labelled find_label(const label_index *index, const char *line)
{
    struct labelled found = {0};
    line += strspn(line, " \t");
    size_t tag = tag_length(line);
    char key[LONGEST_LABEL];
    size_t length = 0;
    size_t first = 0;
    for (const char *at = line + tag; *(at += strspn(at, " \t")) && *at != '\n' && *at != '\v';) {
        while (length + 2 < sizeof key && !ends_word(*at))
            key[length++] = *at++;
        key[length] = '\0';
        for (size_t end = index->count; first < end;) {
            size_t middle = first + (end - first) / 2;
            if (strcmp(index->items[middle].text, key) < 0)
                first = middle + 1;
            else
                end = middle;
        }
        if (first == index->count || !starts_with(index->items[first].text, key))
            return found;
        const struct label *label = &index->items[first];
        /* Other programs print the queries' names too, but only --raw puts a tag before them. */
        bool tag_fits =
            label->form == FORM_RAW ? tag || prop_scope(label->id) != SCOPE_DEVICE : !tag;
        if (!label->text[length] && tag_fits)
            found = (struct labelled){label, at, tag ? line + 1 : NULL, false};
        key[length++] = ' ';
    }
    found.ends_in_label = found.label && strlen(found.label->text) + 1 < length;
    return found;
}
