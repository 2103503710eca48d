/* The listing of a post. */
#include "post.h"

#include <string.h>

/* Of a block of code in a fold, and of the lines about the devices that it lacks. */
enum { FRAME_BYTES = 700, LONGEST_NOTE = 200, MOST_TRIES = 16 };

static const char *number_text(struct arena *arena, const struct chosen *chosen)
{
    return arena_printf(arena, "%d:%d", chosen->platform->number, chosen->device->number);
}

static bool fits(const char *listing, size_t room)
{
    /* Each fence is longer than any run of backticks. */
    size_t size = FRAME_BYTES + strlen(listing);
    for (const char *at = listing; (at = strchr(at, '`')); at++)
        size += 2;
    return size <= room;
}

/* Nearly half of a listing is the spaces that align its values. */
static void drop_padding(char *listing)
{
    enum { WIDEST_GAP = 4 };
    size_t spaces = 0;
    char *to = listing;
    for (const char *from = listing; *from; from++) {
        spaces = *from == ' ' ? spaces + 1 : 0;
        if (spaces <= WIDEST_GAP)
            *to++ = *from;
    }
    *to = '\0';
}

/* The whole listing, as if the report had only these devices. NULL if it cannot be made to fit. */
static const char *listing_of(struct arena *arena, const struct report *report,
                              const chosen_list *devices, size_t room)
{
    struct request request = request_for_listing();
    struct report fewer = *report;
    fewer.platforms.items = NULL;
    fewer.platforms.count = 0;
    EACH(platform, report->platforms) {
        struct platform copy = *platform;
        copy.online = (device_list){0};
        EACH(chosen, *devices)
            if (chosen->platform == platform)
                LIST_ADD(arena, copy.online, *chosen->device);
        LIST_ADD(arena, fewer.platforms, copy);
    }
    struct page page = {.arena = arena};
    print_listing(&page, &fewer, &request, (struct listing){0});
    char *listing = text_finish(&page.text, arena);
    if (!fits(listing, room))
        drop_padding(listing);
    return fits(listing, room) ? listing : NULL;
}

static void add_note(struct block *fold, const char *opening, const string_list *items)
{
    if (items->count)
        doc_line(fold, PLAIN, opening,
                 abridged(fold->arena, joined(fold->arena, items, ", "), LONGEST_NOTE));
}

/* For each device, the first that is equal to it. */
static size_t *originals_of(struct arena *arena, const part_list *devices)
{
    size_t *originals = arena_array(arena, devices->count, sizeof *originals);
    for (size_t i = 0; i < devices->count; i++)
        while (devices->items[originals[i]].traits != devices->items[i].traits)
            originals[i]++;
    return originals;
}

/* Such as "0:1 to 0:7 as 0:0". */
static string_list copies_in(struct arena *arena, const chosen_list *devices,
                             const size_t *originals)
{
    string_list copies = {0};
    for (size_t i = 0; i < devices->count; i++) {
        size_t first = i;
        if (originals[i] == i)
            continue;
        while (i + 1 < devices->count && originals[i + 1] == originals[first])
            i++;
        LIST_ADD(arena, copies,
                 arena_printf(arena, "%s%s%s as %s", number_text(arena, &devices->items[first]),
                              i > first ? " to " : "",
                              i > first ? number_text(arena, &devices->items[i]) : "",
                              number_text(arena, &devices->items[originals[i]])));
    }
    return copies;
}

void describe_listing(struct block *parent, const struct report *report,
                      const struct request *request, const struct profile *profile, size_t room)
{
    struct arena *arena = parent->arena;
    chosen_list devices = request_choose(request, report), listed = {0};
    const size_t *originals = originals_of(arena, &profile->devices);
    string_list equal = copies_in(arena, &devices, originals), unlisted = {0};
    const char *listing = listing_of(arena, report, &listed, room);
    size_t tries = 0;
    for (size_t i = 0; i < devices.count; i++) {
        if (originals[i] != i)
            continue;
        LIST_ADD(arena, listed, devices.items[i]);
        const char *longer = tries++ < MOST_TRIES ? listing_of(arena, report, &listed, room) : NULL;
        if (longer) {
            listing = longer;
        } else {
            listed.count--;
            LIST_ADD(arena, unlisted, number_text(arena, &devices.items[i]));
        }
    }
    struct block *fold = doc_block(parent, BLOCK_FOLD, "Listing");
    add_note(fold, "Equal to a device before, and not listed again", &equal);
    add_note(fold, "Not listed for lack of room, but in the data below", &unlisted);
    if (listing)
        doc_block(fold, BLOCK_CODE, listing);
    else
        doc_text(fold, "There is no room for the listing; clinfo --from prints it from the data.");
}
