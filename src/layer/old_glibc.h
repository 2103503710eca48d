/* Before 2.35, glibc sends each call between libraries through its profiler if there is any audit
 * library (its bug 15533). That costs 200 ns a call, and on aarch64 loses a register (bug 26643).
 */
#ifndef CLINFO_LAYER_OLD_GLIBC_H
#define CLINFO_LAYER_OLD_GLIBC_H

#include <link.h>

/* Has an object that is not yet relocated bind its functions as it would with no audit library. */
void keep_from_profiler(const struct link_map *map);

#endif
