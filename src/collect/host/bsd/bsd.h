/* What macOS and FreeBSD share, and what each of them supplies for it. */
#ifndef CLINFO_HOST_BSD_H
#define CLINFO_HOST_BSD_H

#include "../unix/unix.h"

/* The linker searches the variable's folders, and then these. */
extern const char library_path_variable[];
extern const char library_folders[];

#endif
