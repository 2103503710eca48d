/* One run of clinfo, while its lines are being read. */
#ifndef CLINFO_PASTE_DUMP_H
#define CLINFO_PASTE_DUMP_H

#include "lines.h"
#include "values.h"

/* A dump describes each platform, then names each again above its devices. */
enum part { PART_PLATFORMS, PART_DEVICES, PART_NULL_CALLS, PART_LOADER };

/* A line with its label. */
struct row {
    const struct label *label;
    enum prop_id id;
    const char *value;
    size_t padding;
    const char *tag;
    bool unfinished;
    bool weak; /* as its label, unless the command has shown that the line is clinfo's */
};

/* A row whose value goes on in the next lines. */
struct open_row {
    enum prop_id id;
    struct answer *answer; /* NULL when there is none */
    struct growing value;
};

struct open_dump {
    struct report *report; /* its platforms are the headings above the devices, until the end */
    struct pasted *pasted;
    size_t *room; /* for platforms and devices, in the whole file */
    bool is_json; /* and so whole from the start */
    enum part part;
    LIST(struct object) descriptions; /* of platforms */
    const char *loose_name;           /* of a platform; the next row shows which part it is in */
    struct object *device;            /* that takes rows, or NULL */
    const char *tag;                  /* its own, in the raw form */
    bool offline;
    struct open_row open;
    enum prop_id last_id;
    struct answer *doubtful;  /* a last value that a cut may have shortened */
    struct answer *last_list; /* of extensions, if the last row has one */
    bool padded;              /* the last value stood apart from its label */
    bool aligned;             /* and in its very column */
    bool after_gap;           /* someone has left out the lines before this one */
    bool after_fence;
    /* A line that was not understood, inside the device, may stand for lines that were left out. */
    bool after_seam;
    LIST(struct answer *) past_seams;
    bool has_failed;        /* the program gave up, so that nothing is missing from the text */
    enum prop_id null_call; /* that the next names belong to */
    size_t names_due;
    struct growing null_names;
    /* For telling a dump from a line or two that someone quotes. */
    bool follows_command;
    size_t strong_rows;
    bool has_intact_row;
    bool has_more_than_names;
    size_t first_line, last_line;
    size_t lines_before, lines_read; /* of those that have text */
};

static inline struct platform *last_heading(const struct open_dump *dump)
{
    size_t count = dump->report->platforms.count;
    return count ? &dump->report->platforms.items[count - 1] : NULL;
}

enum fit {
    FIT_READ,
    FIT_UNREAD,
    FIT_NEXT_DUMP, /* it cannot belong to this one */
};

/* ---- rows.c ---- */

/* Reads the row's value into the object. */
bool store_row(struct open_dump *dump, struct object *object, const struct row *row);
/* Whether store_row() would take it. */
bool row_has_value(const struct row *row);
/* Whether the object has this very number already. */
bool repeats_row(const struct object *object, const struct row *row);
bool store_bit(struct open_dump *dump, const struct row *row);
bool continue_row(struct open_dump *dump, const char *line);
/* Marks the open row as one that may have had more lines. */
void break_off_row(struct open_dump *dump);
/* Marks the last line's list of extensions, if it has one, as one that may have had more names. */
void break_off_list(struct open_dump *dump);
/* For the device that takes rows. Of two calls that fail there, the first is the cause. */
struct failed_call *note_failed_call(struct open_dump *dump, const char *call, int code);

/* ---- outline.c ---- */

enum fit place_row(struct open_dump *dump, const struct row *row);
/* Each is NULL at the file's limit. A name may be NULL. */
struct platform *add_heading(struct open_dump *dump, const char *name);
struct device *add_device(struct open_dump *dump, bool offline);
/* Whether the device that takes rows is the last that the counts allow. */
bool has_all_devices(const struct open_dump *dump);
void settle_loose_name(struct open_dump *dump);
void store_text(struct open_dump *dump, struct object *object, enum prop_id id, const char *text);

/* ---- closing.c ---- */

/* Whether it is a heading, or a row of the root that is new. */
bool ends_the_devices(const struct open_dump *dump, const struct row *row);
/* The rows of the root, and the names under the NULL-platform calls. */
enum fit place_closing_row(struct open_dump *dump, const struct row *row);
/* Turns the names and tags in the NULL-platform calls into platforms' numbers. */
void resolve_null_calls(struct report *report);

/* ---- tree.c ---- */

struct branch {
    uint64_t platform;
    uint64_t device;
    bool is_device;
    bool offline;
    bool more_follow;
    const char *name;
};
/* A line of -l. The raw form's are too plain to be looked for in every text. */
bool read_branch(const char *line, bool raw_too, struct branch *branch);
enum fit place_branch(struct open_dump *dump, const struct branch *branch);

/* ---- errors.c ---- */

/* A line on which the program reports a failed call. */
struct error_line {
    enum text_form form; /* TEXT_FORM_COUNT if it could be in any */
    const char *call;
    int code;
};
bool read_error_line(const char *line, struct error_line *error);
/* Some builds of AMD's clinfo abort on the exception that says there is no platform or device. */
bool read_uncaught_error(const char *line, struct error_line *error);
enum fit place_error(struct open_dump *dump, const struct error_line *error);

/* ---- finish.c ---- */

/* Puts the platforms together, and marks what is missing. */
void finish_dump(struct open_dump *dump);

#endif
