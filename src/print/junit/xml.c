/* The JUnit sink. */
#include "clinfo/document.h"

#include <string.h>

struct junit {
    struct arena *arena;
    LIST(struct test_case) cases;
};

static void add_attribute(struct text *xml, const char *name, const char *value)
{
    text_addf(xml, " %s=\"", name);
    text_add_as_markup(xml, value);
    text_add(xml, "\"");
}

static void add_case(struct text *xml, struct arena *arena, const struct test_case *test_case,
                     size_t namesakes)
{
    static const char *const elements[] = {"system-out", "failure", "skipped", "error"};
    const char *body = test_case->evidence ? test_case->evidence : test_case->message;
    text_add(xml, "    <testcase");
    add_attribute(xml, "classname", arena_printf(arena, "clinfo.%s", test_case->suite));
    /* GitLab shows only one of the cases that have one name. */
    add_attribute(xml, "name",
                  namesakes ? arena_printf(arena, "%s (%zu)", test_case->name, namesakes + 1)
                            : test_case->name);
    /* dorny/test-reporter shows NaN where there is no time. */
    add_attribute(xml, "time", "0");
    if (test_case->result == CASE_PASSED && !body) {
        text_add(xml, "/>\n");
        return;
    }
    text_addf(xml, ">\n      <%s", elements[test_case->result]);
    if (test_case->result != CASE_PASSED && test_case->message)
        add_attribute(xml, "message", test_case->message);
    text_add(xml, ">");
    string_list lines = split(arena, body ? body : "", "\n");
    EACH(line, lines) {
        text_add(xml, line > lines.items ? "\n" : "");
        text_add_as_markup(xml, *line);
    }
    text_addf(xml, "</%s>\n    </testcase>\n", elements[test_case->result]);
}

/* Of one suite, or of all when it is NULL. */
static void add_counts(struct text *xml, const struct junit *junit, const char *suite)
{
    size_t counts[CASE_ERROR + 1] = {0};
    size_t total = 0;
    EACH(test_case, junit->cases) {
        bool counted = !suite || strcmp(test_case->suite, suite) == 0;
        counts[test_case->result] += counted;
        total += counted;
    }
    text_addf(xml, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", total, counts[CASE_FAILED],
              counts[CASE_ERROR]);
    if (suite)
        text_addf(xml, " skipped=\"%zu\"", counts[CASE_SKIPPED]);
    text_add(xml, " time=\"0\">\n");
}

static void add_suite(struct text *xml, const struct junit *junit, const char *suite)
{
    struct lookup seen = {.arena = junit->arena};
    text_add(xml, "  <testsuite");
    add_attribute(xml, "name", suite);
    add_counts(xml, junit, suite);
    EACH(test_case, junit->cases) {
        if (strcmp(test_case->suite, suite) != 0)
            continue;
        void **count = lookup_text(&seen, test_case->name);
        *count = *count ? *count : arena_array(junit->arena, 1, sizeof(size_t));
        add_case(xml, junit->arena, test_case, (*(size_t *)*count)++);
    }
    text_add(xml, "  </testsuite>\n");
}

static void gather_cases(struct junit *junit, const struct block *block)
{
    struct test_case test = block->test;
    if (test.suite && !test.evidence && block->children.count)
        test.evidence = block_text(block);
    if (test.suite)
        LIST_ADD(junit->arena, junit->cases, test);
    EACH(child, block->children)
        gather_cases(junit, *child);
}

const char *junit_xml(const struct document *document)
{
    struct junit *junit = &(struct junit){.arena = document->body.arena};
    gather_cases(junit, &document->body);
    struct text xml = {0};
    string_list suites = {0};
    EACH(test_case, junit->cases)
        if (!list_has(&suites, test_case->suite))
            LIST_ADD(junit->arena, suites, test_case->suite);
    text_add(&xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"clinfo\"");
    add_counts(&xml, junit, NULL);
    EACH(suite, suites)
        add_suite(&xml, junit, *suite);
    text_add(&xml, "</testsuites>\n");
    return text_finish(&xml, junit->arena);
}
