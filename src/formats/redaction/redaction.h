/* The parts of redaction. Each file uses only those above it here. */
#ifndef CLINFO_FORMATS_REDACTION_H
#define CLINFO_FORMATS_REDACTION_H

#include "clinfo/redact.h"
#include "clinfo/text.h"

enum secret_kind {
    SECRET_NAME,   /* a user's, a host's or a process's */
    SECRET_VALUE,  /* a variable's */
    SECRET_FOLDER, /* a home, or the folder that stands for the machine */
};

/* A private text that is also hidden where it looks harmless. */
struct secret {
    enum secret_kind kind;
    const char *text;
    const char *placeholder; /* NULL for a numbered one */
};

/* The work on one report. It is read once to learn its secrets and words, and once to be copied. */
struct redaction {
    struct redactor *redactor;
    struct arena *arena;
    bool is_learning;
    LIST(struct secret) secrets;
    struct text makers_words;   /* which no user chooses, so they are nobody's name */
    struct text products_words; /* which may have a name among them */
};

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
    return (c & 0x80) || ((c | ' ') >= 'a' && (c | ' ') <= 'z');
}

static inline bool is_in_word(char c)
{
    return is_letter(c) || is_digit(c);
}

/* ---- vocabulary.c ---- */

size_t run_length(const char *at, bool (*belongs)(char));
bool comes_after(const char *text, const char *at, const char *before);
/* `words` is in lower case, and the case of the text does not matter. */
bool is_among(const char *words, const char *at, size_t length);
void learn_words(struct text *words, const char *text);
/* Whether these letters are a word of the vocabulary or of a maker. */
bool is_public_word(const struct redaction *redaction, const char *at, size_t length);
/* Whether it has only public words, products' words, placeholders and short numbers. */
bool has_only_known_words(const struct redaction *redaction, const char *at, size_t length);
/* The ending of a name that tells the file's type, such as ".json"; or "". */
const char *known_ending(const char *name);
/* Whether it is the name of a library, or of another file that is part of a driver. */
bool is_driver_file(const char *name);

/* ---- jargon.c ---- */

/* Whether the word at `at` in `text` is made of words that drivers use, and of abbreviations. */
bool is_jargon(const struct redaction *redaction, const char *text, const char *at, size_t length);

/* ---- secrets.c ---- */

/* The placeholder for a private text. */
const char *hidden(struct redaction *redaction, const char *at, size_t length);
const char *numbered(struct redaction *redaction, struct json_object **numbers, const char *prefix,
                     const char *text);
void learn_secret(struct redaction *redaction, struct secret secret);
/* The longest of that kind that starts here, or NULL. */
const struct secret *secret_at(const struct redaction *redaction, enum secret_kind kind,
                               const char *at);
/* Also where a name is part of a longer word, as in "libannsolver.so" or "ann2024". */
bool has_name(const struct redaction *redaction, const char *part, size_t size,
              bool even_if_public);

/* ---- words.c ---- */

enum trust {
    TRUST_KNOWN_WORDS, /* what has_only_known_words() takes, and the names of constants and calls */
    TRUST_JARGON,      /* also what is_jargon() takes, and numbers that are no serial numbers */
    TRUST_PLAIN_WORDS, /* also any word of letters alone */
    TRUST_ALL_WORDS,   /* all but secrets and addresses */
};
/* Adds the sign, word or address at `at` in `text`, or its placeholder. Returns how much it took.
 */
size_t add_word(struct redaction *redaction, struct text *out, const char *text, const char *at,
                enum trust trust);
/* The same for all the rest of `text`. */
void add_words(struct redaction *redaction, struct text *out, const char *text, const char *at,
               enum trust trust);

/* ---- paths.c ---- */

bool starts_as_path(const char *text);
bool is_system_path(const char *path);
/* For one path, or a list of them. */
const char *path_redacted(struct redaction *redaction, const char *path);

/* ---- values.c ---- */

/* A path by its parts; any other text whole, if all of it is known, or else not at all. */
const char *unknown_text_redacted(struct redaction *redaction, const char *text);
const char *value_redacted(struct redaction *redaction, const char *variable, const char *value);
/* A placeholder, which also serves where a message repeats the value or a URL's password. */
const char *value_hidden(struct redaction *redaction, const char *value);

/* ---- messages.c ---- */

const char *message_redacted(struct redaction *redaction, const char *text, enum trust trust);
const char *log_line_redacted(struct redaction *redaction, const char *line);

/* ---- keys.c ---- */

enum role {
    ROLE_UNKNOWN,
    ROLE_LEFT_OUT,
    ROLE_UUID,
    ROLE_OURS, /* an id or a word that must read back as it is, or a sentence with numbers */
    ROLE_MAKER,
    ROLE_PRODUCT,
    ROLE_MESSAGE, /* clinfo's own, or the C library's */
    ROLE_DRIVER_MESSAGE,
    ROLE_LOG_LINE,
    ROLE_PASTED_LINE,
    ROLE_VALUE, /* of the variable that its object names */
    ROLE_PROGRAM,
    ROLE_USER,
    ROLE_HOST,
    ROLE_HOME,
    ROLE_ROOT,
    ROLE_ACCOUNT, /* any other account */
};
/* `parent` is the key of the object that has `key`. */
enum role role_of(const char *parent, const char *key);

#endif
