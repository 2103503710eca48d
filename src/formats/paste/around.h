/* The lines around a dump that clinfo did not print: a shell's, and a person's. */
#ifndef CLINFO_PASTE_AROUND_H
#define CLINFO_PASTE_AROUND_H

#include <stdbool.h>

/* Such as "(env) me@host:~$ clinfo", "[me@host ~]# ", "$ clinfo" or "PS C:\> clinfo". */
bool is_prompt(const char *line);
/* The command alone, or a sentence that ends in it. */
bool ends_in_command(const char *line);
/* Whether the line pipes clinfo into a program that leaves lines out. */
bool filters_clinfo(const char *line);
/* Such as "...", "[...]" or "<snip>". */
bool is_gap(const char *line);
/* Such as "I" or "yesterday". */
bool has_personal_word(const char *line);
/* Whether a person wrote it. Drivers print sentences too, so only sure signs count. */
bool is_prose(const char *line);
/* Whether a shell or a C library says on this line that a program has died. */
bool tells_of_death(const char *line);
/* For such a line. */
bool names_another_program(const char *line);
/* The part of the line in which the dynamic linker says that it could not start clinfo; or NULL. */
const char *failed_start_in(const char *line);

#endif
