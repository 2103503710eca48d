#include "checks.h"

#include "clinfo/doctor.h"
#include "clinfo/print.h"
#include "clinfo/print_comparison.h"
#include "clinfo/read.h"
#include "clinfo/redact.h"

#include <stdlib.h>
#include <string.h>

static void require(bool holds, const char *property)
{
    if (!holds) {
        fprintf(stderr, "broken: %s\n", property);
        abort();
    }
}

static void require_plain_text(struct arena *arena, const char *text)
{
    require(strcmp(valid_utf8(arena, text, strlen(text)), text) == 0, "output is valid UTF-8");
    for (; *text; text++)
        require(*text == '\n' || *text == '\t' || !control_length(text),
                "output has no control characters");
}

static const char *listing_of(const struct report *report, struct listing listing)
{
    struct request everything = request_for_everything();
    struct page page = {.arena = report->arena};
    print_listing(&page, report, &everything, listing);
    return text_finish(&page.text, report->arena);
}

static const char *saved(const struct report *report)
{
    struct request everything = request_for_everything();
    return json_finish(report->arena, report_to_json(report, &everything, JSON_SAVED));
}

static struct report *parsed(struct arena *arena, const char *bytes, size_t size)
{
    const char *problem = NULL;
    dump_list dumps = dumps_parse(&(struct reading){.arena = arena},
                                  arena_copy_n(arena, bytes, size), size, &problem);
    struct report *report = dumps.count ? dumps.items[dumps.count - 1].report : NULL;
    require(report || (problem && *problem), "a refusal has a reason");
    return report;
}

static void show_every_way(struct report *report)
{
    struct arena *arena = report->arena;
    struct request everything = request_for_everything();
    struct page page = {.arena = arena, .width = 60};
    chosen_list devices = request_choose(&everything, report);
    struct focus focus = focus_on_everything(&everything, true);
    struct diff against_nothing = diff_reports(arena, &focus, report, report_new(arena));
    struct diff against_itself = diff_reports(arena, &focus, report, report);
    text_add(&page.text, listing_of(report, (struct listing){0}));
    text_add(&page.text, listing_of(report, (struct listing){.raw = true}));
    text_add(&page.text, listing_of(report, (struct listing){.names_only = true}));
    print_image_formats(&page, &devices);
    print_failures(&page, report, true);
    if (!report->diagnosis)
        diagnose_file(report);
    struct document document = {.body = {.kind = BLOCK_GROUP, .arena = arena}};
    describe_diff(&document, &against_nothing, "old", "new");
    describe_summary(&document.body, report, &everything);
    describe_diagnosis(&document.body, report->diagnosis);
    describe_machine(&document, report, &everything);
    print_text(&page, &document.body);
    print_html(&page, &document);
    print_markdown(&page, &document);
    text_add(&page.text, junit_xml(&document));
    require_plain_text(arena, text_finish(&page.text, arena));
    require(diff_is_empty(&against_itself), "a report does not differ from itself");
}

static void require_stable_when_saved(struct report *report)
{
    const char *first = saved(report);
    require_plain_text(report->arena, first);
    struct report *again = parsed(report->arena, first, strlen(first));
    require(again, "a saved report reads back");
    require(strcmp(listing_of(again, (struct listing){.names_only = true}),
                   listing_of(report, (struct listing){.names_only = true})) == 0,
            "a saved report lists the same devices");
    const char *second = saved(again);
    again = parsed(report->arena, second, strlen(second));
    require(again && strcmp(saved(again), second) == 0, "saving a saved report changes nothing");
}

bool check_report(const char *bytes, size_t size)
{
    struct arena arena = {0};
    struct report *report = parsed(&arena, bytes, size);
    if (report) {
        show_every_way(report);
        require_stable_when_saved(report);
        struct redactor redactor = {.user = "ann", .home = "/srv/a", .hostname = "mali.example"};
        show_every_way(report_redacted(&redactor, report));
        redactor_free(&redactor);
    }
    arena_free(&arena);
    return report;
}

bool check_paste(const char *bytes, size_t size)
{
    enum { MOST_SHOWN = 4 };
    struct arena arena = {0};
    const char *problem = NULL;
    dump_list dumps = dumps_parse(&(struct reading){.arena = &arena, .takes_failed_start = true},
                                  arena_copy_n(&arena, bytes, size), size, &problem);
    require(dumps.count || (problem && *problem), "a refusal has a reason");
    for (size_t i = 0; i < dumps.count && i < MOST_SHOWN; i++) {
        struct report *report = dumps.items[i].report;
        require(!i || dumps.items[i - 1].first_line <= dumps.items[i].first_line,
                "runs come in the order of their lines");
        show_every_way(report);
        require_stable_when_saved(report);
    }
    arena_free(&arena);
    return dumps.count;
}

static struct wire_reader read_in_pieces(struct arena *arena, const char *bytes, size_t size,
                                         size_t piece)
{
    struct wire_reader reader = {.report = report_new(arena)};
    for (size_t at = 0; at < size; at += piece)
        wire_feed(&reader, bytes + at, size - at < piece ? size - at : piece);
    text_free(&reader.pending);
    return reader;
}

bool check_wire(const char *bytes, size_t size)
{
    enum { MOST_SHOWN = 40 };
    struct arena arena = {0};
    struct wire_reader whole = read_in_pieces(&arena, bytes, size, size);
    if (whole.report->device_total + whole.report->platforms.count <= MOST_SHOWN) {
        struct wire_reader trickled = read_in_pieces(&arena, bytes, size, 7);
        require(whole.garbled == trickled.garbled &&
                    strcmp(saved(whole.report), saved(trickled.report)) == 0,
                "how the pipe cuts the stream does not matter");
        show_every_way(whole.report);
    }
    arena_free(&arena);
    return !whole.garbled;
}

/* Gives the row a value of the right shape, whatever it is. */
static void give_value(struct arena *arena, struct object *object, enum prop_id id)
{
    static const uint64_t numbers[16] = {4, 0x402000, 1};
    static const char *const texts[] = {"OpenCL 1.2 cl_khr_fp64"};
    struct answer answer = {.state = ANSWER_VALUE, .numbers = numbers, .texts = texts};
    for (size_t shape = 1;
         shape < 2 * (COUNT_OF(numbers) + 1) && (shape == 1 || !answer_fits(id, &answer));
         shape++) {
        answer.text_count = shape % 2;
        answer.count = (uint32_t)shape / 2;
    }
    require(answer_fits(id, &answer) && *raw_text(arena, object, id), "each row takes some value");
    *answer_slot(arena, object, id) = answer;
}

bool check_conditions(const char *bytes, size_t size)
{
    struct arena arena = {0};
    condition_list conditions = {0};
    const char *problem = parse_conditions(&arena, arena_copy_n(&arena, bytes, size), &conditions);
    require(problem ? *problem : conditions.count != 0, "the parser gives conditions or a reason");
    struct report *report = report_new(&arena);
    struct platform *platform = report_add_platform(report);
    struct device *device = report_add_device(report, platform, false);
    EACH(condition, conditions) {
        condition_list again = {0};
        require(!parse_conditions(&arena, condition->source, &again) && again.count == 1 &&
                    again.items[0].terms.count == condition->terms.count,
                "a condition parses by itself");
        const struct term *twin = again.items[0].terms.items;
        EACH(term, condition->terms) {
            require(twin->id == term->id && twin->op == term->op && twin->number == term->number &&
                        (!term->text || strcmp(twin->text, term->text) == 0),
                    "a condition means the same by itself");
            twin++;
            if (term->id == PROP_COUNT) {
                require(!term_holds(term, platform, device), "no run meets no condition");
                continue;
            }
            struct object *object =
                prop_scope(term->id) == SCOPE_PLATFORM ? &platform->object : &device->object;
            *answer_slot(&arena, object, term->id) =
                (struct answer){.state = ANSWER_ERROR, .error = -30};
            require(!term_holds(term, platform, device), "a failed value meets no condition");
            give_value(&arena, object, term->id);
            struct term opposite = *term;
            opposite.op = term->op == OP_EQUAL      ? OP_UNEQUAL
                          : term->op == OP_CONTAINS ? OP_LACKS
                                                    : OP_AT_LEAST;
            require((term->op != OP_EQUAL && term->op != OP_LESS && term->op != OP_CONTAINS) ||
                        !term_holds(term, platform, device) ||
                        !term_holds(&opposite, platform, device),
                    "no value meets a condition and its opposite");
        }
    }
    arena_free(&arena);
    return !problem;
}
