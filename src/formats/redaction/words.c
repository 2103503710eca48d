/* Judges one word of a text by its shape. */
#include "redaction.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_ADDRESS = 64, LONGEST_PLAIN_WORD = 48, LONGEST_PLAIN_NUMBER = 8, LONGEST_HEX = 18 };

static bool is_hex(char c)
{
    return isxdigit((unsigned char)c);
}

/* Whole words of hex digits, with a separator between each two. */
struct groups {
    size_t length;
    size_t count;
    size_t digits;
};

static struct groups groups_at(const char *at, char separator)
{
    struct groups groups = {0};
    for (size_t start = 0; start < LONGEST_ADDRESS;) {
        size_t digits = run_length(at + start, is_hex);
        if (!digits || is_in_word(at[start + digits]))
            break;
        groups = (struct groups){start + digits, groups.count + 1, groups.digits + digits};
        if (at[groups.length] != separator)
            break;
        /* IPv6 leaves out groups that are zero. */
        start = groups.length + (separator == ':' && at[groups.length + 1] == ':' ? 2 : 1);
    }
    return groups;
}

/* A UUID, a LUID, or a MAC address as Windows writes it. */
static size_t uuid_length(const char *text, const char *at, enum trust trust)
{
    enum { LUID_DIGITS = 16 };
    struct groups groups = groups_at(at, '-');
    /* NVIDIA and AMD take any start of a UUID for a device. */
    bool is_shortened =
        (comes_after(text, at, "GPU-") || comes_after(text, at, "MIG-")) && groups.digits > 2;
    bool is_luid = groups.count == 2 && groups.digits == LUID_DIGITS && trust != TRUST_ALL_WORDS;
    /* A device class's is the same on every Windows machine. */
    bool is_whole =
        groups.count >= 5 && groups.digits >= 12 && !comes_after(text, at, "\\Class\\{");
    return is_shortened || is_luid || is_whole ? groups.length : 0;
}

static size_t ipv4_length(const char *text, const char *at, enum trust trust)
{
    struct groups groups = groups_at(at, '.');
    if (groups.count != 4 || comes_after(text, at, "version ") || comes_after(text, at, ".so."))
        return 0;
    for (const char *part = at; part < at + groups.length; part += run_length(part, is_hex) + 1)
        if (run_length(part, is_digit) != run_length(part, is_hex) || strtoul(part, NULL, 10) > 255)
            return 0;
    /* In a product's name, four numbers are mostly its version. */
    bool is_sure = starts_with(at, "10.") || starts_with(at, "172.") ||
                   starts_with(at, "192.168.") || at[groups.length] == ':';
    return trust != TRUST_ALL_WORDS || is_sure ? groups.length : 0;
}

/* A MAC or IP address. One on the PCI bus has only three groups. */
static size_t address_length(const char *text, const char *at, enum trust trust)
{
    struct groups groups = groups_at(at, ':');
    return groups.count >= 6 || find_bytes(at, groups.length, "::", 2)
               ? groups.length
               : ipv4_length(text, at, trust);
}

/* Such as clFinish, or the part of CL_OUT_OF_RESOURCES or VM_L2_FAULT at `at`. */
static bool is_identifier(const char *text, const char *at, size_t length)
{
    if (starts_with(at, "cl") && isupper((unsigned char)at[2]))
        return run_length(at, is_letter) >= length - 1;
    return strspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") == length &&
           run_length(at, is_letter) + 2 >= length &&
           (at[length] == '_' || comes_after(text, at, "_"));
}

/* A size, a register, or an id on a bus; but not a serial number. */
static bool is_plain_number(const char *at, size_t length)
{
    enum { KIB = 1024, LONGEST_SIZE = 12 };
    if (starts_with(at, "0x"))
        return length <= LONGEST_HEX && run_length(at + 2, is_hex) == length - 2;
    /* The kernel pads addresses with zeros. */
    return (run_length(at, is_hex) == length && length - strspn(at, "0") <= LONGEST_PLAIN_NUMBER) ||
           (run_length(at, is_digit) == length && length <= LONGEST_SIZE &&
            strtoull(at, NULL, 10) % KIB == 0);
}

/* Random letters change their case more often than a function's name does. */
static bool is_plain_word(const char *at, size_t length)
{
    enum { LONGEST_MODEL = 6 };
    size_t rises = 0;
    for (size_t i = 1; i < length; i++)
        rises += islower((unsigned char)at[i - 1]) && isupper((unsigned char)at[i]);
    if (run_length(at, is_letter) < length)
        return length <= LONGEST_MODEL || starts_with(at, "gfx");
    return length <= LONGEST_PLAIN_WORD && rises <= 1 + length / 5;
}

static bool is_trusted(const struct redaction *redaction, const char *text, const char *at,
                       size_t length, enum trust trust)
{
    /* The search is slow, and teaches nothing. */
    if (redaction->is_learning && trust == TRUST_JARGON)
        return true;
    bool is_symbol = comes_after(text, at, "_") && *at == 'Z';
    bool is_fraction = comes_after(text, at, ".") && run_length(at, is_digit) == length;
    bool is_plain = is_plain_word(at, length) &&
                    (trust == TRUST_PLAIN_WORDS ||
                     (trust == TRUST_JARGON && is_jargon(redaction, text, at, length)));
    if (trust == TRUST_ALL_WORDS || is_plain ||
        (trust != TRUST_KNOWN_WORDS && (is_symbol || is_fraction)))
        return true;
    return is_plain_number(at, length) || is_identifier(text, at, length) ||
           has_only_known_words(redaction, at, length);
}

/* A name that is also a public word, as "nvidia" is on a Jetson, names nobody by itself. */
static size_t name_length(const struct redaction *redaction, const char *at)
{
    const struct secret *name = secret_at(redaction, SECRET_NAME, at);
    size_t length = name ? strlen(name->text) : 0;
    return length > 2 && !is_letter(at[length]) && length > run_length(at, is_digit) &&
                   !is_public_word(redaction, at, length)
               ? length
               : 0;
}

size_t add_word(struct redaction *redaction, struct text *out, const char *text, const char *at,
                enum trust trust)
{
    if (!is_in_word(*at)) {
        text_add_n(out, at, 1);
        return 1;
    }
    size_t length = uuid_length(text, at, trust);
    if (length) {
        text_add(out, "UUID");
        return length;
    }
    length = address_length(text, at, trust);
    length = length ? length : name_length(redaction, at);
    bool is_kept = !length;
    if (is_kept) {
        length = comes_after(text, at, "\\Class\\{") ? groups_at(at, '-').length : 0;
        length = length ? length : run_length(at, is_in_word);
        is_kept = is_trusted(redaction, text, at, length, trust) &&
                  (!has_name(redaction, at, length, false) || run_length(at, is_digit) == length ||
                   is_public_word(redaction, at, length));
    }
    if (is_kept)
        text_add_n(out, at, length);
    else
        text_add(out, hidden(redaction, at, length));
    return length;
}

void add_words(struct redaction *redaction, struct text *out, const char *text, const char *at,
               enum trust trust)
{
    while (*at)
        at += add_word(redaction, out, text, at, trust);
}
