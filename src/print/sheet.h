/* The cells of a sheet of devices, for the sinks of pages. */
#ifndef CLINFO_PRINT_SHEET_H
#define CLINFO_PRINT_SHEET_H

#include "clinfo/document.h"

/* A wider sheet is shown in bands, each of which is made when it is printed. */
enum { BAND_COLUMNS = 16 };

struct cell {
    const char *text;                 /* NULL for a set */
    const char *note;                 /* such as a unit; or NULL */
    enum colour colour;               /* of a workload's outcome */
    double share;                     /* a figure's, of the row's largest; or 0 */
    string_list removed, added, kept; /* the members of a set */
    bool differs;
    bool lacks_value;
};

struct sheet_row {
    const char *section;
    const char *name;
    const char *note; /* or NULL */
    const char *hint; /* the name that a script would use */
    bool differs;
    bool is_result;
    LIST(struct cell) cells; /* one for each column, or one long list that they all share */
};

struct band {
    column_list columns;
    LIST(struct sheet_row) rows;
};

struct band band_of(struct arena *arena, const struct sheet *sheet, size_t first_column);

#endif
