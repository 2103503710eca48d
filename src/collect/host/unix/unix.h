/* What the parts of a Unix host share. */
#ifndef CLINFO_HOST_UNIX_H
#define CLINFO_HOST_UNIX_H

#include "clinfo/host.h"
#include "clinfo/knowledge.h"

/* ---- Each system's own folder has these ---- */

struct system_traits {
    enum system_kind kind;
    const char *loader_name;
    const char *configuration; /* the folder that has vendors/ and layers/ */
};
extern const struct system_traits this_system;

struct elf_facts {
    struct binary_facts binary;
    string_list needed;
    const char *rpath;
    const char *runpath;
};
struct elf_facts inspect_elf(struct arena *arena, const char *path);
/* Of any of these dynamic symbols, which spaces separate, if the file's start is mapped at `base`.
 * 0 if it defines none, or is of another architecture. */
uintptr_t address_of_symbol(const char *path, const char *names, uintptr_t base);
const char *own_architecture(struct arena *arena);
const char *own_c_library(struct arena *arena);

/* Every file that the dynamic linker would consider for the name, in its order, whatever their
 * architecture. Relative entries of LD_LIBRARY_PATH are left out. */
string_list library_places(struct host *host, const char *name);
/* As resolve_library(), for a dlopen that the library at `caller` makes; that may be NULL. */
const char *resolve_for(struct host *host, const char *name, const char *caller);
/* The copy in the linker's cache or its own folders that is not `other`, or NULL. */
const char *system_copy_of(struct host *host, const char *name, const char *other);
/* The entry of LD_LIBRARY_PATH, as it is written, that leads to the library; or NULL. */
const char *library_path_entry_of(struct host *host, const char *path);

struct dependency {
    const char *name;
    const char *needed_by;
    const char *path; /* NULL when it is missing */
};
typedef LIST(struct dependency) dependency_list;
/* Direct and indirect ones, breadth first. */
dependency_list library_dependencies(struct host *host, const char *path);

/* The GPUs with their nodes, and the kernel's modules. The machine has its drivers by then. */
void survey_hardware(struct host *host, struct machine *machine);

/* ---- unix/ has these ---- */

/* A device-tree property's strings, separated by spaces; or "". */
const char *device_tree_strings(struct arena *arena, const char *path);
/* Whether only root and this user can change the file, or the way to it. */
bool is_trusted(const struct host *host, const char *path);
/* The same for a library, for all that it needs at any depth, and for the folders that they name to
 * the linker, with the libraries in those and beside it. */
bool is_safe_to_load(const struct host *host, const char *path);
/* The owner, the mode and the groups. It does not open the file. */
struct file_facts inspect_file(const struct host *host, const char *path, const char *user);
/* The same, and whether it opens for reading and writing. */
struct file_facts inspect_node(const struct host *host, const char *path, const char *user);
/* Why no file can be made in the folder, or in the nearest one above it that exists. */
struct fault folder_fault(struct arena *arena, const char *folder);
/* Whether the file itself names clGetExtensionFunctionAddress, as loaders and drivers do. */
bool has_entry_point(const char *path);
struct icd_file read_icd_file(struct arena *arena, const char *path, enum loader_kind rules);

/* Each plans a change, under a name that is free. */
/* `stem` and `suffix`, with a number between them if that name is taken. */
const char *free_name(struct arena *arena, const char *stem, const char *suffix);
struct action plan_setting_aside(struct arena *arena, const char *path);
struct action plan_rewriting(struct arena *arena, const struct icd_file *file);
/* Its path is NULL if the loader reads no place where a file could be added. */
struct action plan_adding(struct arena *arena, const struct registry *registry, const char *name,
                          const char *library);

/* The parts of survey_machine(). */
void survey_limits(const struct host *host, struct machine *machine);
void survey_drivers(struct host *host, const struct registry *registry, struct machine *machine);
void survey_layers(const struct host *host, struct machine *machine);

/* Of the package that has it, or NULL. */
const char *dpkg_version(const struct host *host, const char *package);
const char *installed_version(const struct host *host, enum software software);
/* A folder near the driver, off the linker's path, that has the library; or NULL. */
const char *find_near(struct host *host, const char *driver, const char *name);
/* A wider search on behalf of one driver, which may be NULL. It starts with no folders. */
struct library_search {
    struct host *host;
    const char *driver;
    string_list folders;
};
struct missing_library look_for_library(struct library_search *search, const char *name);
/* The same, with who wanted it and where, for one that a watched driver failed to load. */
struct missing_library look_for_missed(struct library_search *search, const char *name,
                                       const struct watching *watching);
/* The parts of examine_outcome(). */
void find_refusals(struct host *host, const char *library, const struct watching *watching,
                   struct observation *observation);
void find_named_files(struct host *host, const char *library, const struct watching *watching,
                      struct outcome *outcome);
void find_stray_libraries(struct host *host, const struct watching *watching,
                          struct observation *observation);

#endif
