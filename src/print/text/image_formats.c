/* --image-formats: data types down, channel orders across, and in each cell a letter for one
 * combination of image types and access. Devices have only a few of those. */
#include "clinfo/print.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ORDERS_ACROSS = 24, USUAL_WIDTH = 80, TYPE_COLUMN_WIDTH = 24 };

typedef LIST(uint64_t) number_list;

static size_t index_in(struct arena *arena, number_list *list, uint64_t number)
{
    size_t index = 0;
    while (index < list->count && list->items[index] != number)
        index++;
    if (index == list->count)
        LIST_ADD(arena, *list, number);
    return index;
}

static const char *letter(struct arena *arena, size_t index)
{
    return index < 26 ? arena_printf(arena, "%c", (char)('a' + index))
                      : arena_printf(arena, "%zu", index);
}

static const char *access_text(struct arena *arena, uint64_t uses, size_t type)
{
    static const char *const words[IMAGE_ACCESS_COUNT] = {"read", "write", "read-write",
                                                          "both in one kernel"};
    string_list list = {0};
    for (size_t access = 0; access < IMAGE_ACCESS_COUNT; access++)
        if (uses & image_use_bit(type, access))
            LIST_ADD(arena, list, words[access]);
    return joined(arena, &list, ", ");
}

/* Image types that allow the same access share a line. */
static void print_key(struct page *page, const char *label, uint64_t uses)
{
    string_list done = {0};
    for (size_t type = 0; type < IMAGE_TYPE_COUNT; type++) {
        const char *access = access_text(page->arena, uses, type);
        if (!*access || list_has(&done, access))
            continue;
        string_list types = {0};
        for (size_t other = type; other < IMAGE_TYPE_COUNT; other++)
            if (strcmp(access, access_text(page->arena, uses, other)) == 0)
                LIST_ADD(page->arena, types, image_type_names[other]);
        page_add(page, PLAIN, "  %-3s", done.count ? "" : label);
        page_wrap(page, 7,
                  arena_printf(page->arena, "%s: %s",
                               types.count == IMAGE_TYPE_COUNT ? "all image types"
                                                               : joined(page->arena, &types, ", "),
                               access));
        LIST_ADD(page->arena, done, access);
    }
}

struct grid {
    const struct answer *formats;
    number_list orders;
    number_list types;
    number_list uses;
};

static const char *cell_at(struct arena *arena, struct grid *grid, uint64_t order, uint64_t type)
{
    for (size_t i = 0; i < grid->formats->count; i += IMAGE_FORMAT_FIELDS)
        if (grid->formats->numbers[i] == order && grid->formats->numbers[i + 1] == type)
            return letter(arena, index_in(arena, &grid->uses, grid->formats->numbers[i + 2]));
    return ".";
}

/* Prints as many orders from `first` on as fit, and returns the next. */
static size_t print_band(struct page *page, struct grid *grid, size_t first)
{
    struct arena *arena = page->arena;
    string_list cells = {0};
    size_t end = first;
    LIST_ADD(arena, cells, "");
    for (size_t width = TYPE_COLUMN_WIDTH;
         end < grid->orders.count && end - first < MOST_ORDERS_ACROSS; end++) {
        const char *head = enum_name(arena, &channel_order_names, grid->orders.items[end], WORDS);
        width += strlen(head) + 2;
        if (end > first && width > (page->width ? page->width : USUAL_WIDTH))
            break;
        LIST_ADD(arena, cells, head);
    }
    EACH(type, grid->types) {
        size_t start = cells.count;
        bool any = false;
        LIST_ADD(arena, cells,
                 arena_printf(arena, "  %s", enum_name(arena, &channel_type_names, *type, WORDS)));
        for (size_t i = first; i < end; i++) {
            LIST_ADD(arena, cells, cell_at(arena, grid, grid->orders.items[i], *type));
            any |= *cells.items[cells.count - 1] != '.';
        }
        cells.count = any ? cells.count : start;
    }
    page_table(page, &cells, 1 + end - first, 0);
    return end;
}

static int by_number(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void print_grid(struct page *page, const struct answer *formats)
{
    /* OpenCL has fewer than this of each; a report in a file could have thousands. */
    enum { MOST_OF_EACH = 64 };
    struct grid grid = {.formats = formats};
    for (size_t i = 0; i < formats->count; i += IMAGE_FORMAT_FIELDS) {
        index_in(page->arena, &grid.orders, formats->numbers[i]);
        index_in(page->arena, &grid.types, formats->numbers[i + 1]);
        if (grid.orders.count > MOST_OF_EACH || grid.types.count > MOST_OF_EACH) {
            text_add(&page->text, "  too many kinds for a table; use --json\n");
            return;
        }
    }
    if (grid.types.count)
        qsort(grid.types.items, grid.types.count, sizeof *grid.types.items, by_number);
    for (size_t first = 0; first < grid.orders.count;)
        first = print_band(page, &grid, first);
    for (size_t i = 0; i < grid.uses.count; i++)
        print_key(page, letter(page->arena, i), grid.uses.items[i]);
}

void print_image_formats(struct page *page, const chosen_list *devices)
{
    EACH(chosen, *devices) {
        const struct object *device = &chosen->device->object;
        const struct answer *formats = value_of(device, P_IMAGE_FORMATS);
        if (chosen > devices->items)
            page_end_line(page);
        page_add(page, BOLD, "Device %s",
                 device_title(page->arena, chosen->platform, chosen->device));
        if (formats)
            page_add(page, PLAIN, ": %u image formats",
                     (unsigned)formats->count / IMAGE_FORMAT_FIELDS);
        else if (state_of(device, P_IMAGE_FORMATS) == ANSWER_NOT_APPLICABLE)
            page_add(page, PLAIN, ": no image support");
        else
            page_add(page, PLAIN, ": image formats: %s",
                     brief_text(page->arena, device, P_IMAGE_FORMATS));
        page_end_line(page);
        if (formats)
            print_grid(page, formats);
    }
}
