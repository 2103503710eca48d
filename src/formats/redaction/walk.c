/* Redacts a report's JSON, which holds every string of the report, so that none is forgotten. */
#include "../json/document.h"
#include "../json/fields.h"
#include "../json/json_values.h"
#include "clinfo/pasted_knowledge.h"
#include "redaction.h"

#include <string.h>

/* Where a value is in the JSON. */
struct position {
    const char *key; /* for ROLE_VALUE, the variable's name */
    enum role role;
};

static void learn_host(struct redaction *redaction, const char *name)
{
    learn_secret(redaction, (struct secret){SECRET_NAME, name, "HOST"});
    /* A domain names the owner, but for its last label. */
    string_list labels = split(redaction->arena, name ? name : "", ".");
    for (size_t i = 0; i + 1 < labels.count; i++)
        if (!i || !has_only_known_words(redaction, labels.items[i], strlen(labels.items[i])))
            learn_secret(redaction,
                         (struct secret){SECRET_NAME, labels.items[i], i ? NULL : "HOST"});
}

/* A service's home may be a folder that is everybody's, such as /tmp or /usr/sbin. */
static void learn_home(struct redaction *redaction, const char *home)
{
    size_t length = home ? strlen(home) : 0;
    while (length && strchr("/\\", home[length - 1]))
        length--;
    if (!length ||
        (has_only_known_words(redaction, home, length) && !matches_pattern("/*/*/?*", home) &&
         !starts_with(home, "/home/") && home[1] != ':'))
        return;
    learn_secret(redaction,
                 (struct secret){SECRET_FOLDER, arena_copy_n(redaction->arena, home, length),
                                 home[1] == ':' ? "C:\\Users\\USER" : "/home/USER"});
}

/* A message may give it without its dashes, or only its start. */
static void learn_uuid(struct redaction *redaction, const char *uuid)
{
    string_list groups = split(redaction->arena, uuid, "-");
    if (!groups.count || strstr(groups.items[0], "0000"))
        return;
    learn_secret(redaction,
                 (struct secret){SECRET_NAME, joined(redaction->arena, &groups, ""), "UUID"});
    if (strlen(groups.items[0]) > strlen("xxxx"))
        learn_secret(redaction, (struct secret){SECRET_NAME, groups.items[0], "UUID"});
}

static struct redaction start_redaction(struct redactor *redactor, struct arena *arena)
{
    struct redaction redaction = {.redactor = redactor, .arena = arena, .is_learning = true};
    learn_secret(&redaction, (struct secret){SECRET_NAME, redactor->user, "USER"});
    learn_secret(&redaction, (struct secret){SECRET_FOLDER, redactor->root, "/ROOT"});
    learn_host(&redaction, redactor->hostname);
    learn_home(&redaction, redactor->home);
    return redaction;
}

/* It goes by shapes alone, as a maker's word is public even where a user has the same name. */
static void learn_safe_words(struct redaction *redaction, enum role role, const char *text)
{
    struct redaction nameless = {
        .redactor = redaction->redactor, .arena = redaction->arena, .is_learning = true};
    learn_words(role == ROLE_MAKER ? &redaction->makers_words : &redaction->products_words,
                message_redacted(&nameless, text, TRUST_ALL_WORDS));
}

static void learn(struct redaction *redaction, enum role role, const char *text)
{
    if (role == ROLE_USER || role == ROLE_ACCOUNT)
        learn_secret(redaction,
                     (struct secret){SECRET_NAME, text, role == ROLE_USER ? "USER" : NULL});
    else if (role == ROLE_HOST)
        learn_host(redaction, text);
    else if (role == ROLE_HOME)
        learn_home(redaction, text);
    else if (role == ROLE_ROOT)
        learn_secret(redaction, (struct secret){SECRET_FOLDER, text, "/ROOT"});
    else if (role == ROLE_UUID)
        learn_uuid(redaction, text);
    else if (role == ROLE_MAKER || role == ROLE_PRODUCT)
        learn_safe_words(redaction, role, text);
    else if (role == ROLE_PROGRAM && is_system_path(text))
        learn_safe_words(redaction, role, last_part(path_redacted(redaction, text)));
}

/* The fewest words of a pasted line that still tell the rules the same; NULL if it tells nothing.
 */
static const char *known_part(struct arena *arena, const char *whole)
{
    enum { LONGEST_LINE = 300 };
    char *line = valid_utf8(arena, whole, strnlen(whole, LONGEST_LINE));
    const struct known_message *known = known_pasted_message(line);
    if (!known)
        return NULL;
    /* The rules ask whether it was clinfo that missed its loader. */
    const char *last_start = known->id == F_LOADER_MISSING ? strstr(line, "clinfo") : NULL;
    for (char *space; (space = strchr(line, ' ')) && (!last_start || space < last_start) &&
                      known_pasted_message(space + 1) == known;)
        line = space + 1;
    for (char *space; (space = strrchr(line, ' '));) {
        *space = '\0';
        if (known_pasted_message(line) != known) {
            *space = ' ';
            break;
        }
    }
    return line;
}

static const char *text_at(json_object *object, const char *key)
{
    const char *text = json_object_get_string(member(object, key, json_type_string));
    return text ? text : "";
}

/* `subject` and its values are a variable's only for some kinds of change. */
static const char *variable_of(json_object *object)
{
    const char *name =
        *text_at(object, "name") ? text_at(object, "name") : text_at(object, "subject");
    return *name && !strpbrk(name, "/\\. ") && !strstr(text_at(object, "kind"), "limit") ? name
                                                                                         : NULL;
}

static bool is_one_word(const char *text)
{
    return !strpbrk(text, " \t\n/\\@=");
}

/* NULL to leave it out. */
static const char *text_redacted(struct redaction *redaction, struct position position,
                                 const char *text)
{
    if (redaction->is_learning)
        learn(redaction, position.role, text);
    switch (position.role) {
    case ROLE_LEFT_OUT:
    case ROLE_UUID:
        return NULL;
    case ROLE_OURS:
        return is_one_word(text) ? text : message_redacted(redaction, text, TRUST_ALL_WORDS);
    case ROLE_MAKER:
    case ROLE_PRODUCT:
        return message_redacted(redaction, text, TRUST_ALL_WORDS);
    case ROLE_PASTED_LINE:
        text = known_part(redaction->arena, text);
        return text ? message_redacted(redaction, text, TRUST_JARGON) : NULL;
    case ROLE_DRIVER_MESSAGE:
        return message_redacted(redaction, text, TRUST_JARGON);
    case ROLE_MESSAGE:
        return message_redacted(redaction, text, TRUST_PLAIN_WORDS);
    case ROLE_LOG_LINE:
        return log_line_redacted(redaction, text);
    case ROLE_VALUE:
        return value_redacted(redaction, position.key, text);
    case ROLE_USER:
    case ROLE_HOST:
    case ROLE_ACCOUNT:
        return !*text || has_word("root nobody localhost", text) ? text
               : position.role == ROLE_HOST                      ? "HOST"
                                            : hidden(redaction, text, strlen(text));
    default:
        if (shape_has_name(&machine_shape, text) || shape_has_name(&application_shape, text))
            return text;
        return unknown_text_redacted(redaction, text);
    }
}

static struct position position_of(json_object *object, struct position parent, const char *key)
{
    /* All below a query's name is its answer. */
    if (parent.role == ROLE_OURS)
        return (struct position){key, ROLE_OURS};
    if (strcmp(parent.key, "variables") == 0 && !has_word("name value", key))
        return (struct position){key, ROLE_VALUE};
    enum role role = role_of(parent.key, key);
    const char *variable = variable_of(object);
    if (role == ROLE_VALUE)
        return variable ? (struct position){variable, role} : (struct position){key, ROLE_UNKNOWN};
    const char *kind = text_at(object, "kind");
    if (strcmp(key, "subject") == 0 && (strstr(kind, "variable") || strstr(kind, "limit")))
        role = ROLE_PRODUCT;
    if (strcmp(key, "name") == 0 && strcmp(kind, "user") == 0)
        role = ROLE_ACCOUNT;
    return (struct position){key, role};
}

/* NOLINTBEGIN(misc-no-recursion): the depth is limited when a report is read. */
/* Changes the value in place, but not while it learns. Returns false to leave it out. */
static bool walk(struct redaction *redaction, json_object *value, struct position position)
{
    if (json_object_is_type(value, json_type_string)) {
        const char *text = text_redacted(redaction, position, json_object_get_string(value));
        if (text && !redaction->is_learning && text != json_object_get_string(value))
            json_object_set_string(value, valid_utf8(redaction->arena, text, strlen(text)));
        return text;
    }
    if (json_object_is_type(value, json_type_array)) {
        size_t kept = 0;
        for (size_t i = 0; i < array_length(value); i++) {
            json_object *item = json_object_array_get_idx(value, i);
            if (walk(redaction, item, position) || redaction->is_learning)
                json_object_array_put_idx(value, kept++, json_object_get(item));
        }
        if (kept < array_length(value))
            json_object_array_del_idx(value, kept, array_length(value) - kept);
    }
    if (json_object_is_type(value, json_type_object)) {
        /* A value is judged by its neighbours as they were. */
        json_object *names = json_object_new_object();
        json_put_text(names, "name", text_at(value, "name"));
        json_put_text(names, "subject", text_at(value, "subject"));
        json_put_text(names, "kind", text_at(value, "kind"));
        json_object_object_foreach(value, key, item)
        {
            if (!walk(redaction, item, position_of(names, position, key)) &&
                !redaction->is_learning)
                json_object_object_del(value, key);
        }
        json_object_put(names);
    }
    return !value || (position.role != ROLE_LEFT_OUT && position.role != ROLE_UUID);
}
/* NOLINTEND(misc-no-recursion) */

struct report *report_redacted(struct redactor *redactor, const struct report *report)
{
    struct arena scratch = {0};
    struct request everything = request_for_everything();
    json_object *root = report_to_json(report, &everything, JSON_SAVED);
    json_object *host = member(root, "host", json_type_object);
    struct redaction redaction = start_redaction(redactor, &scratch);
    walk(&redaction, host, (struct position){"host", ROLE_UNKNOWN});
    walk(&redaction, root, (struct position){"", ROLE_UNKNOWN});
    redaction.is_learning = false;
    /* First, so that an unchanged host gets the same numbers in every run, as --diff needs. */
    walk(&redaction, host, (struct position){"host", ROLE_UNKNOWN});
    walk(&redaction, root, (struct position){"", ROLE_UNKNOWN});
    if (host)
        json_put_bool(host, "redacted", true);
    /* What plain JSON knows only in part must stay so. */
    if (report->source == SOURCE_PLAIN_JSON)
        json_object_object_del(root, "format_version");
    struct reading reading = {.arena = report->arena};
    struct document document = {.reading = &reading, .start = json_finish(&scratch, root)};
    struct report *copy = must_have(read_document(&document, strlen(document.start)));
    copy->source = report->source;
    text_free(&redaction.makers_words);
    text_free(&redaction.products_words);
    arena_free(&scratch);
    return copy;
}

const char *file_name_redacted(struct redactor *redactor, struct arena *arena, const char *name)
{
    struct redaction redaction = start_redaction(redactor, arena);
    redaction.is_learning = false;
    if (strcmp(path_redacted(&redaction, name), name) == 0)
        return name;
    return arena_printf(arena, "%s%s", numbered(&redaction, &redactor->hidden_files, "FILE", name),
                        known_ending(name));
}

const char *sentence_redacted(struct redactor *redactor, struct arena *arena, const char *sentence)
{
    struct redaction redaction = start_redaction(redactor, arena);
    redaction.is_learning = false;
    return message_redacted(&redaction, sentence, TRUST_ALL_WORDS);
}
