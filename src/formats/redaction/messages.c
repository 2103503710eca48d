/* Free text is cut into paths, values and words, each judged apart. */
#include "clinfo/knowledge.h"
#include "redaction.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_TOKEN = 4096, LONGEST_NAME = 255 };

static const char token_ends[] = " \t\r\n\"'`()[]{}<>,;|";

/* Without the punctuation that ends a sentence. */
static size_t length_before(const char *at, const char *ends)
{
    size_t length = 0;
    while (length < LONGEST_TOKEN && !strchr(ends, at[length]))
        length++;
    while (length && strchr(".:!? ", at[length - 1]))
        length--;
    return length;
}

struct scan {
    struct redaction *redaction;
    enum trust trust;
    struct text out;
};

/* These return how much they took at `at`, which is 0 where the text is not theirs. */

static size_t put(struct scan *scan, const char *replacement, size_t length)
{
    text_add(&scan->out, length ? replacement : "");
    return length;
}

static const char *copy(const struct scan *scan, const char *at, size_t length)
{
    return arena_copy_n(scan->redaction->arena, at, length);
}

static size_t take_secret_value(struct scan *scan, const char *at)
{
    const struct secret *secret = secret_at(scan->redaction, SECRET_VALUE, at);
    return secret && !is_in_word(at[strlen(secret->text)])
               ? put(scan, hidden(scan->redaction, secret->text, strlen(secret->text)),
                     strlen(secret->text))
               : 0;
}

/* A value ends at its closing quote, if it has one. */
static size_t value_length(const char *at, const char *ends)
{
    return length_before(at, at[-1] == '"' ? "\"\n" : at[-1] == '\'' ? "'\n" : ends);
}

static bool is_in_name(char c)
{
    return is_in_word(c) || c == '_';
}

static size_t take_setting(struct scan *scan, const char *at)
{
    size_t length = run_length(at, is_in_name);
    const char *name = at[length] == '=' ? copy(scan, at, length) : "";
    /* The kernel writes registers and counters so too. */
    if (!(isupper((unsigned char)*name) && strchr(name, '_')) && !may_hold_a_secret(name))
        return 0;
    const char *start = at + length + 1;
    start += *start == '"' || *start == '\'';
    if (starts_with(start, "0x") && !may_hold_a_secret(name))
        return 0;
    length = value_length(start, " \t\r\n\"'`)");
    const char *value = value_redacted(scan->redaction, name, copy(scan, start, length));
    name = copy(scan, at, (size_t)(start - at));
    add_words(scan->redaction, &scan->out, name, name, TRUST_ALL_WORDS);
    return put(scan, value, (size_t)(start - at) + length);
}

/* Past the signs and the words that lead from a label to its value, as in "serial number: ". */
static const char *after_label(const char *at)
{
    for (int words = 0; words < 3; words++) {
        at += strspn(at, " \t:=#'\"");
        size_t gap = *at == '_' || *at == '.';
        size_t length = run_length(at + gap, is_in_word);
        if (!is_among("basic bearer id is name no num number", at + gap, length))
            break;
        at += gap + length + (at[gap + length] == '.');
    }
    return at;
}

/* What follows a label such as "serial" or "user" is private, however plain it looks. */
static size_t take_labelled(struct scan *scan, const char *at)
{
    static const char secrets[] =
        "apikey authorization bearer credential key pass passphrase passwd "
        "password pdi pin pw pwd s/n secret serial serialno serialnumber sn ssid token unique";
    static const char names[] = "account comm host hostname login owner process task thread user "
                                "username";
    size_t label = starts_ignoring_case(at, "s/n") ? strlen("s/n") : run_length(at, is_letter);
    bool is_secret = is_among(secrets, at, label);
    bool is_name =
        scan->trust != TRUST_ALL_WORDS && (is_among(names, at, label) || starts_with(at, "name="));
    const char *start = is_secret || is_name ? after_label(at + label) : at;
    if (start <= at + label || starts_as_path(start) || !strchr(" \t:=#'\".", start[-1]))
        return 0;
    size_t length = value_length(start, is_secret ? " \t\r\n,)" : token_ends);
    /* Such as "token expired", "user may" and "process 1234". */
    bool is_prose =
        !memchr(at, '=', (size_t)(start - at)) &&
        (is_secret ? is_public_word(scan->redaction, start, value_length(start, token_ends))
                   : run_length(start, is_digit) >= length ||
                         has_only_known_words(scan->redaction, start, length));
    if (!length || is_prose)
        return 0;
    /* A long number is often written in groups. */
    while (is_secret && is_digit(start[length - 1]) && start[length] == ' ' &&
           run_length(start + length + 1, is_digit) > 2)
        length += 1 + run_length(start + length + 1, is_in_word);
    /* Other lines may repeat it without a label. After a mere space, it may be prose after all. */
    if (memchr(at, '=', (size_t)(start - at)) || starts_with(start + length, " pid") ||
        (is_secret && strcspn(copy(scan, start, length), "0123456789") < length))
        learn_secret(scan->redaction,
                     (struct secret){SECRET_NAME, copy(scan, start, length), NULL});
    text_add_n(&scan->out, at, (size_t)(start - at));
    return put(scan, hidden(scan->redaction, start, length), (size_t)(start - at) + length);
}

/* A folder's name may have spaces, which only a later separator can show. */
static size_t path_length(const struct scan *scan, const char *at)
{
    static const char ends[] = " \t\r\n\"'`()[]<>,;|";
    const struct secret *folder = secret_at(scan->redaction, SECRET_FOLDER, at);
    size_t length = folder ? strlen(folder->text) : 0;
    length += length_before(at + length, ends);
    for (size_t next = length, words = 0; words < 3 && at[next] == ' '; words++) {
        const char *word = at + next + 1;
        size_t size = length_before(word, ends);
        if (!size || starts_as_path(word) || (*at == '/' && is_system_path(at)) ||
            is_driver_file(last_part(copy(scan, at, length))))
            break;
        next += 1 + size;
        if (memchr(word, '/', size) || memchr(word, '\\', size))
            length = next;
    }
    return length;
}

/* Such as "lab.example.org", but not "amdgpu.runpm" or "polaris10_mc.bin". */
static bool is_domain(const struct scan *scan, const char *token)
{
    const char *dot = strrchr(token, '.');
    return scan->trust != TRUST_ALL_WORDS && dot && is_letter(*token) && is_letter(dot[1]) &&
           is_letter(dot[2]) && !*known_ending(token) && !strpbrk(token, "/_") &&
           !has_only_known_words(scan->redaction, token, strcspn(token, "."));
}

/* A mail address or a prompt; not a symbol's version, a systemd unit or a node of the device tree.
 */
static bool is_user_at_host(const char *token)
{
    const char *sign = strchr(token, '@');
    return sign && sign > token && is_in_word(sign[1]) &&
           !matches_pattern("@*[A-Z]_[0-9]*", sign) &&
           sign[1 + strspn(sign + 1, "0123456789abcdef")];
}

/* The kernel writes a process as NAME[PID]. */
static bool is_pid(const char *at)
{
    size_t digits = *at == '[' ? run_length(at + 1, is_digit) : 0;
    return digits > 1 && at[1 + digits] == ']';
}

static size_t take_token(struct scan *scan, const char *at)
{
    struct redaction *redaction = scan->redaction;
    size_t length = length_before(at, " \t\r\n\"'`()[]{}<>,;|=");
    char token[LONGEST_NAME + 1];
    snprintf(token, sizeof token, "%.*s", (int)length, at);
    size_t scheme = run_length(at, is_in_word);
    if (scheme && starts_with(at + scheme, "://")) {
        length = length_before(at, " \t\r\n\"<>");
        return put(scan, value_hidden(redaction, copy(scan, at, length)), length);
    }
    const char *slash = strpbrk(token, "/\\");
    bool is_relative =
        slash && strpbrk(slash + 1, "/\\") && strcspn(token, ":") > (size_t)(slash - token);
    /* A driver names the place in its own source where it gave up, in words that drivers use. */
    if (scan->trust == TRUST_JARGON && is_relative && (*token == '.' || !starts_as_path(token)) &&
        (strstr(token, ".cpp") || strstr(token, ".rs") || strstr(token, ".c:")) &&
        !strstr(token, "/home/"))
        return 0;
    if ((starts_as_path(at) && length > 1) || (is_relative && scan->trust != TRUST_ALL_WORDS)) {
        length = path_length(scan, at);
        return put(scan, path_redacted(redaction, copy(scan, at, length)), length);
    }
    if (is_user_at_host(token) && !strstr(token, "://")) {
        string_list names = split(redaction->arena, token, "@:");
        for (size_t i = 0; i < 2 && i < names.count; i++)
            learn_secret(redaction, (struct secret){SECRET_NAME, names.items[i], NULL});
        return put(scan, hidden(redaction, at, length), length);
    }
    token[strcspn(token, ":")] = '\0';
    if (is_driver_file(token))
        return put(scan, path_redacted(redaction, token), strlen(token));
    bool is_process = *token && is_pid(at + length);
    if (is_process)
        learn_secret(redaction, (struct secret){SECRET_NAME, token, NULL});
    if (is_process || is_domain(scan, token))
        return put(scan, hidden(redaction, token, strlen(token)), strlen(token));
    return 0;
}

const char *message_redacted(struct redaction *redaction, const char *text, enum trust trust)
{
    struct scan scan = {redaction, trust, {0}};
    for (const char *at = text; *at;) {
        char before = *(at > text ? at - 1 : " ");
        size_t length = is_in_word(before) ? 0 : take_secret_value(&scan, at);
        if (!length && !is_in_name(before))
            length = take_setting(&scan, at);
        if (!length && !is_in_word(before))
            length = take_labelled(&scan, at);
        /* A path may be glued to a compiler's option, or to a version. */
        if (!length &&
            (strchr(token_ends, before) || strchr("=:*", before) || starts_with(at, "/home/") ||
             (*at == '/' && at > text + 1 && at[-2] == '-')))
            length = take_token(&scan, at);
        at += length ? length : add_word(redaction, &scan.out, text, at, trust);
    }
    return text_finish(&scan.out, redaction->arena);
}

/* A line about a process may have its name anywhere. */
const char *log_line_redacted(struct redaction *redaction, const char *line)
{
    bool is_of_a_process = false;
    for (const char *at = line; *at;) {
        size_t length = run_length(at, is_letter);
        is_of_a_process |= is_pid(at) || is_among("comm pid process task tgid uid", at, length);
        at += length ? length : 1;
    }
    return message_redacted(redaction, line, is_of_a_process ? TRUST_KNOWN_WORDS : TRUST_JARGON);
}
