/* The system's OpenCL.framework reads no .icd files. The folder is that of Homebrew's loader. */
#include "../bsd/bsd.h"

#ifdef __aarch64__
#define HOMEBREW "/opt/homebrew"
#else
#define HOMEBREW "/usr/local"
#endif

const struct system_traits this_system = {.kind = SYSTEM_MACOS,
                                          .loader_name = "libOpenCL.1.dylib",
                                          .configuration = HOMEBREW "/etc/OpenCL"};
const char library_path_variable[] = "DYLD_LIBRARY_PATH";
const char library_folders[] = "/usr/local/lib:/usr/lib";

const char *own_c_library(struct arena *arena)
{
    (void)arena;
    return "libSystem";
}
