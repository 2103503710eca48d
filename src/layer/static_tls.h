/* With an audit library, glibc fixes the size of static thread-local storage before it has seen the
 * program's libraries, and jemalloc or a sanitizer then "cannot allocate memory in static TLS
 * block". A tunable adds room, but takes it from every thread's stack, so it must be no larger than
 * the program needs. */
#ifndef CLINFO_LAYER_STATIC_TLS_H
#define CLINFO_LAYER_STATIC_TLS_H

#include <link.h>

/* For each library that the program starts with, before any of its code has run. If they need more
 * room than there is, executes the program again with it. */
void make_room_for_tls(const struct link_map *map);
/* Once those are all loaded. */
void end_start_up(void);

#endif
