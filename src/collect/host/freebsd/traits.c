/* FreeBSD keeps all that is not its base system under /usr/local. Its libraries are read by
 * ../linux/elf.c. */
#include "../bsd/bsd.h"

const struct system_traits this_system = {
    .kind = SYSTEM_BSD, .loader_name = "libOpenCL.so.1", .configuration = "/usr/local/etc/OpenCL"};
const char library_path_variable[] = "LD_LIBRARY_PATH";
const char library_folders[] = "/lib:/usr/lib:/usr/local/lib";

const char *own_c_library(struct arena *arena)
{
    (void)arena;
    return "FreeBSD libc";
}
