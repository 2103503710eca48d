/* A command can write anything into the record of its calls. */
#include "unit.h"

#include "collect/calls/linux/parts.h"

static struct recorded_process record;

static void check_text(struct arena *arena, const char *text)
{
    assert_string_equal(valid_utf8(arena, text, strlen(text)), text);
}

static void check_calls(struct arena *arena, const struct process_calls *process,
                        const seen_call_list *calls)
{
    EACH(call, *calls) {
        assert_true(starts_with(call->function, "cl"));
        assert_in_range(call->device + 1, 0, process->devices.count);
        check_text(arena, call->kernel);
        check_text(arena, call->build_log);
    }
}

TEST(any_bytes_give_valid_texts_and_indices)
{
    uint64_t state = 21;
    size_t failures = 0;
    size_t answers = 0;
    for (size_t round = 0; round < 150; round++) {
        unsigned char *bytes = (unsigned char *)&record;
        size_t one_in = 1 + round % 5;
        for (size_t i = 0; i < sizeof record; i++)
            bytes[i] = below(&state, one_in) ? 0 : (unsigned char)(1 + below(&state, 255));
        for (size_t i = 0; i < MOST_QUERIES; i++) {
            record.queries[i].name = props[below(&state, PROP_COUNT)].id;
            record.queries[i].error = 0;
        }
        record.failures[0].function = F_clBuildProgram;
        struct process_calls process = read_process(arena, &record);
        check_calls(arena, &process, &process.failures);
        check_calls(arena, &process, &process.unfinished);
        EACH(query, process.last_queries) {
            assert_in_range(query->device + 1, 0, process.devices.count);
            check_text(arena, query->answer);
            answers += *query->answer != 0;
        }
        failures += process.failures.count;
        arena_free(arena);
    }
    assert_true(failures > 50 && answers > 50);
}

static const char *log_of(struct arena *arena, const char *log)
{
    record = (struct recorded_process){.failure_count = 1};
    record.failures[0].function = F_clBuildProgram;
    memcpy(record.failures[0].build_log, log, strnlen(log, sizeof record.failures[0].build_log));
    return read_process(arena, &record).failures.items[0].build_log;
}

TEST(a_log_loses_the_source_that_it_quotes)
{
    static const char *const quotes[] = {
        "kernel void secret(int error) {\n~~~~~~ ^\n", "    secret = 1\n      ^\n      ;\n",
        "    3 | secret();\n      | ^~~~~~\n", "123456 | secret();\r\n       | ^\r\n"};
    for (size_t i = 0; i < COUNT_OF(quotes); i++)
        assert_string_equal(
            log_of(arena, arena_printf(arena, "a.cl:3: error: no\n%s1 error.\n", quotes[i])),
            "a.cl:3: error: no\n1 error.");
}

TEST(source_is_lost_wherever_a_long_log_is_cut)
{
    for (int shift = 0; shift < 40; shift++) {
        struct text log = {0};
        text_addf(&log, "error: %0*d\n", shift, 0);
        while (log.length < sizeof record.failures[0].build_log)
            text_add(&log, "error: no\nsecret(1);\n      ^\n");
        const char *kept = log_of(arena, text_finish(&log, arena));
        assert_non_null(strstr(kept, "error: no\nerror: no"));
        assert_null(strchr(kept, 's'));
    }
}

MAIN(RUN(any_bytes_give_valid_texts_and_indices), RUN(a_log_loses_the_source_that_it_quotes),
     RUN(source_is_lost_wherever_a_long_log_is_cut))
