/* The listing of a post. */
#include "post.h"

#include <string.h>

/* Of a block of code in a fold, and of the lines about the devices that it lacks. */
enum { FRAME_BYTES = 700, LONGEST_NOTE = 200, MOST_TRIES = 16 };

static const char *number_text(struct arena *arena, const struct chosen *chosen)
{
    return arena_printf(arena, "%d:%d", chosen->platform->number, chosen->device->number);
}

/* The whole listing, as if the report had only these devices. */
static const char *listing_of(struct arena *arena, const struct report *report,
                              const chosen_list *devices)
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
    return text_finish(&page.text, arena);
}

static bool fits(const char *listing, size_t room)
{
    /* Each fence is longer than any run of backticks. */
    size_t size = FRAME_BYTES + strlen(listing);
    for (const char *at = listing; (at = strchr(at, '`')); at++)
        size += 2;
    return size <= room;
}

static void add_note(struct block *fold, const char *opening, const string_list *items)
{
    if (items->count)
        doc_line(fold, PLAIN, opening,
                 abridged(fold->arena, joined(fold->arena, items, ", "), LONGEST_NOTE));
}

void describe_listing(struct block *parent, const struct report *report,
                      const struct request *request, const struct profile *profile, size_t room)
{
    struct arena *arena = parent->arena;
    chosen_list devices = request_choose(request, report), listed = {0};
    string_list equal = {0}, unlisted = {0};
    const char *listing = listing_of(arena, report, &listed);
    size_t tries = 0;
    for (size_t i = 0; i < devices.count; i++) {
        const struct part *parts = profile->devices.items;
        const char *number = number_text(arena, &devices.items[i]);
        size_t first = 0;
        while (parts[first].traits != parts[i].traits)
            first++;
        if (first < i) {
            LIST_ADD(
                arena, equal,
                arena_printf(arena, "%s as %s", number, number_text(arena, &devices.items[first])));
            continue;
        }
        LIST_ADD(arena, listed, devices.items[i]);
        const char *longer = tries++ < MOST_TRIES ? listing_of(arena, report, &listed) : NULL;
        if (longer && fits(longer, room)) {
            listing = longer;
        } else {
            listed.count--;
            LIST_ADD(arena, unlisted, number);
        }
    }
    struct block *fold = doc_block(parent, BLOCK_FOLD, "Listing");
    add_note(fold, "Equal to a device before, and not listed again", &equal);
    add_note(fold, "Not listed for lack of room, but in the data below", &unlisted);
    if (fits(listing, room))
        doc_block(fold, BLOCK_CODE, listing);
    else
        doc_text(fold, "There is no room for the listing; clinfo --from prints it from the data.");
}
