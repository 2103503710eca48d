/* The outline of the peer's forms: human, --raw, --prop and -l. */
#include "../rows.h"

#include <string.h>

enum { DRAIN_SIZE = 32 * 1024 };

struct printer {
    struct page *page;
    const struct report *report;
    const struct request *request;
    struct listing listing;
    bool whole;       /* with counts, blank lines and closing sections */
    size_t tag_width; /* of "[SUFFIX/N]" and the spaces after it */
    const char *tag;
    struct last_lines last;
};

static size_t tag_width(const struct printer *printer)
{
    size_t suffix = 0;
    size_t devices = 0;
    EACH(platform, printer->report->platforms) {
        if (!request_keeps_platform(printer->request, platform))
            continue;
        size_t length = strlen(platform_tag(printer->page->arena, platform));
        suffix = length > suffix ? length : suffix;
        devices = platform->online.count > devices ? platform->online.count : devices;
    }
    return suffix + (size_t)snprintf(NULL, 0, "[/%zu]  ", devices);
}

static void set_tag(struct printer *printer, const struct platform *platform, const char *device)
{
    struct arena *arena = printer->page->arena;
    if (printer->listing.raw)
        printer->tag =
            arena_printf(arena, "%-*s", (int)printer->tag_width,
                         arena_printf(arena, "[%s/%s]", platform_tag(arena, platform), device));
}

static void print_tagged(struct printer *printer, size_t indent, const char *label,
                         const char *value)
{
    text_add_shown(&printer->page->text, printer->tag);
    print_row(printer->page, indent, label, value);
}

static void print_object(struct printer *printer, const struct object *object)
{
    /* A thousand devices would otherwise keep all of their scraps. */
    struct page *page = printer->page;
    struct arena *lasting = page->arena;
    struct arena scratch = {0};
    page->arena = &scratch;
    if (!printer->listing.raw)
        print_human_rows(page, printer->request, object, &printer->last);
    else
        EACH_PROP_OF(id, object->scope)
            if (prop_is_query(id) && request_shows(printer->request, object, id))
                print_tagged(printer, ROW_INDENT, props[id].name,
                             answer_of(object, id)->cut
                                 ? arena_printf(&scratch, "%s ...", raw_text(&scratch, object, id))
                                 : raw_text(&scratch, object, id));
    page->arena = lasting;
    arena_free(&scratch);
    if (page->drain && page->text.length >= DRAIN_SIZE)
        page->drain(page->drain_context);
}

static void print_count(struct printer *printer, const struct platform *platform, enum prop_id id)
{
    static const char *const labels[2][2] = {{"Number of devices", "#DEVICES"},
                                             {"Number of offine devices (AMD)", "#OFFDEVICES"}};
    const struct answer *answer = answer_of(&platform->object, id);
    struct arena *arena = printer->page->arena;
    if (printer->whole && !(platform->devices_missing && answer->state == ANSWER_NOT_ASKED))
        print_tagged(printer, 0, labels[id == P_OFFLINE_COUNT][printer->listing.raw],
                     answer->state == ANSWER_ERROR
                         ? arena_printf(arena, "<%s: number of devices : error %d>",
                                        opencl_error_name(answer->error), (int)answer->error)
                     : answer->state == ANSWER_VALUE
                         ? raw_text(arena, &platform->object, id)
                         : failed_text(arena, "clGetDeviceIDs", answer));
}

static bool has_offline(const struct printer *printer, const struct platform *platform)
{
    return printer->request->offline &&
           answer_of(&platform->object, P_OFFLINE_COUNT)->state >= ANSWER_VALUE;
}

/* The peer puts a blank line after each device but the last. For platform p, though, it goes by the
 * device count of platform 2p, and after every device if that has none. Files of expected output
 * have those lines, so they are kept. */
static bool has_blank_after(const struct report *report, const struct platform *platform,
                            const struct device *device)
{
    size_t counted = 2 * (size_t)platform->number;
    size_t count =
        counted < report_platform_count(report) ? report->platforms.items[counted].online.count : 0;
    return !count || (size_t)device->number + 1 < count;
}

static void print_devices(struct printer *printer, const struct platform *platform,
                          const device_list *devices)
{
    bool first = true;
    EACH(device, *devices) {
        if (!request_keeps_device(printer->request, platform, device))
            continue;
        if (!first && !printer->whole && !printer->listing.filtered)
            page_end_line(printer->page);
        first = false;
        set_tag(printer, platform,
                arena_printf(printer->page->arena, "%d",
                             devices == &platform->offline ? -device->number : device->number));
        print_object(printer, &device->object);
        if (printer->whole && has_blank_after(printer->report, platform, device))
            page_end_line(printer->page);
    }
}

static void print_platform_devices(struct printer *printer, const struct platform *platform)
{
    const struct prop *name = &props[P_CL_PLATFORM_NAME];
    set_tag(printer, platform, "*");
    bool lacks_name = printer->report->source == SOURCE_TEXT &&
                      answer_of(&platform->object, P_CL_PLATFORM_NAME)->state == ANSWER_NOT_ASKED;
    if (!printer->listing.filtered && !lacks_name)
        print_tagged(printer, ROW_INDENT, printer->listing.raw ? name->name : name->label,
                     raw_text(printer->page->arena, &platform->object, P_CL_PLATFORM_NAME));
    print_count(printer, platform, P_DEVICE_COUNT);
    print_devices(printer, platform, &platform->online);
    if (has_offline(printer, platform)) {
        if (printer->whole)
            page_end_line(printer->page);
        print_count(printer, platform, P_OFFLINE_COUNT);
        print_devices(printer, platform, &platform->offline);
    }
    if (printer->whole)
        page_end_line(printer->page);
}

static void print_branches(struct printer *printer, const struct platform *platform,
                           const device_list *devices)
{
    struct page *page = printer->page;
    bool offline = devices == &platform->offline;
    bool more_follow = !offline && has_offline(printer, platform);
    const struct device *last = NULL;
    EACH(device, *devices)
        if (!printer->request->keep || request_keeps_device(printer->request, platform, device))
            last = device;
    EACH(device, *devices) {
        if (!request_keeps_device(printer->request, platform, device) ||
            !(printer->request->wants[P_CL_DEVICE_NAME] & WANT_SHOWN))
            continue;
        const char *name = raw_text(page->arena, &device->object, P_CL_DEVICE_NAME);
        if (printer->listing.raw)
            page_add(page, PLAIN, "%d%c%d: %s", platform->number, offline ? '*' : '.',
                     device->number, name);
        else
            page_add(page, PLAIN, " %c-- %sDevice #%d: %s",
                     device == last && !more_follow ? '`' : '+', offline ? "Offline " : "",
                     device->number, *name ? name : "(n/a)");
        page_end_line(page);
    }
}

static void print_tree(struct printer *printer, const struct platform *platform)
{
    if (!printer->listing.filtered) {
        page_add(printer->page, PLAIN, "%s%d: %s", printer->listing.raw ? "" : "Platform #",
                 platform->number,
                 raw_text(printer->page->arena, &platform->object, P_CL_PLATFORM_NAME));
        page_end_line(printer->page);
    }
    print_branches(printer, platform, &platform->online);
    if (has_offline(printer, platform))
        print_branches(printer, platform, &platform->offline);
}

static void print_closing(struct printer *printer)
{
    const struct report *report = printer->report;
    bool human = printer->whole && !printer->listing.raw;
    if (human)
        print_null_platform(printer->page, report);
    if (human && answer_of(&report->root, P_CL_ICDL_NAME)->state >= ANSWER_VALUE)
        text_add(&printer->page->text, "\nICD loader properties\n");
    printer->tag = "[OCLICD/*] ";
    print_object(printer, &report->root);
    if (human)
        print_loader_notes(printer->page, report);
}

void print_listing(struct page *page, const struct report *report, const struct request *request,
                   struct listing listing)
{
    struct printer printer = {.page = page,
                              .report = report,
                              .request = request,
                              .listing = listing,
                              .tag = "",
                              .whole = !listing.filtered && !listing.names_only &&
                                       !request_is_narrowed(request)};
    printer.tag_width = tag_width(&printer);
    /* Pasted text may state more platforms than it has, or no number at all. */
    if (printer.whole &&
        (report->source != SOURCE_TEXT || value_of(&report->root, P_PLATFORM_COUNT)))
        print_row(page, 0, listing.raw ? "#PLATFORMS" : "Number of platforms",
                  report->platforms_missing
                      ? raw_text(page->arena, &report->root, P_PLATFORM_COUNT)
                      : arena_printf(page->arena, "%zu", report_platform_count(report)));
    EACH(platform, report->platforms) {
        if ((printer.whole || listing.filtered) && request_keeps_platform(request, platform)) {
            print_object(&printer, &platform->object);
            if (printer.whole)
                page_end_line(page);
        }
    }
    EACH(platform, report->platforms)
        if (request_keeps_platform(request, platform))
            (listing.names_only ? print_tree : print_platform_devices)(&printer, platform);
    if (printer.whole || listing.filtered)
        print_closing(&printer);
    for (size_t i = 0; i < PROP_COUNT; i++)
        text_free(&printer.last.texts[i]);
}
