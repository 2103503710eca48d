/* Escaping, quoting and finding words. */
#include "clinfo/report_json.h"
#include "unit.h"

static const char *shown(struct arena *arena, const char *string)
{
    struct text text = {0};
    text_add_shown(&text, string);
    return text_finish(&text, arena);
}

TEST(a_terminal_gets_only_text)
{
    assert_string_equal(shown(arena, "caf\xC3\xA9 \xF0\x9F\x99\x82"),
                        "caf\xC3\xA9 \xF0\x9F\x99\x82");
    assert_string_equal(shown(arena, "\033[2J\r\n\x7F"), "\\x1b[2J\\x0d\\x0a\\x7f");
    assert_string_equal(shown(arena, "\xC2\x9B"), "\\xc2\\x9b");
    assert_string_equal(shown(arena, "\xE2\x80\xA8"), "\\xe2\\x80\\xa8");
    assert_string_equal(shown(arena, "\xC0\xAF \xED\xA0\x80 \xE2\x82"),
                        "\\xc0\\xaf \\xed\\xa0\\x80 \\xe2\\x82");
}

TEST(json_is_valid_and_has_no_controls)
{
    assert_string_equal(json_finish(arena, json_text("/\033\x7F\xC2\x9B\xFF\xE2\x81\xA9")),
                        "\"/\\u001b\\u007f\\u009b\\\\xff\\u2069\"\n");
}

TEST(shell_words_are_quoted_only_when_they_must_be)
{
    assert_string_equal(shell_quoted(arena, "/usr/lib/libOpenCL.so"), "/usr/lib/libOpenCL.so");
    assert_string_equal(shell_quoted(arena, ""), "''");
    assert_string_equal(shell_quoted(arena, "it's $(x)"), "'it'\\''s $(x)'");
    assert_string_equal(shell_quoted(arena, "a\033b"), "'a'\"$(printf '\\033')\"'b'");
}

TEST(words_match_whole)
{
    assert_true(has_word("cl_khr_fp64", "cl_khr_fp64"));
    assert_true(has_word("xcl_khr_fp64 cl_khr_fp64x  cl_khr_fp64 ", "cl_khr_fp64"));
    assert_true(has_word("a;b", "b"));
    assert_false(has_word("xcl_khr_fp64 cl_khr_fp64x r_fp64", "cl_khr_fp64"));
    assert_false(has_word("a", ""));
}

TEST(the_nearest_property_is_the_one_that_was_meant)
{
    assert_string_equal(prop_nearest(arena, "global-mem-sise"), "global-mem-size");
    assert_string_equal(prop_nearest(arena, "CL_DEVICE_NMAE"), "name");
    assert_string_equal(prop_nearest(arena, "compute-units"), "max-compute-units");
}

MAIN(RUN(a_terminal_gets_only_text), RUN(json_is_valid_and_has_no_controls),
     RUN(shell_words_are_quoted_only_when_they_must_be), RUN(words_match_whole),
     RUN(the_nearest_property_is_the_one_that_was_meant))
