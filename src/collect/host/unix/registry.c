/* Works out which loader is in use and which drivers it is told about, by that loader's rules. */
#include "unix.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>

/* Loaders are a few hundred kilobytes; a vendor's driver is tens of megabytes. */
enum { LARGEST_LOADER = 4 << 20, MOST_ENTRIES = 1536 };

static bool mentions(const char *bytes, size_t size, const char *word)
{
    return memmem(bytes, size, word, strlen(word));
}

/* The string in the file that is an absolute path ending in OpenCL/vendors. */
static const char *built_in_directory(struct arena *arena, const char *bytes, size_t size)
{
    static const char tail[] = "/OpenCL/vendors";
    for (const char *at = bytes; (at = memmem(at, size - (size_t)(at - bytes), tail, strlen(tail)));
         at++) {
        const char *start = at;
        while (start > bytes && start[-1] >= ' ' && start[-1] < 0x7F)
            start--;
        start = strchr(start, '/');
        const char *end = at + strlen(tail);
        if (!*end || strcmp(end, "/") == 0)
            return arena_copy_n(arena, start, (size_t)(end - start));
    }
    return NULL;
}

bool has_entry_point(const char *path)
{
    static const char symbol[] = "clGetExtensionFunctionAddress";
    struct arena scratch = {0};
    size_t size = 0;
    /* The names of a library's symbols come near its start. */
    const char *bytes = read_regular_file(&scratch, path, LARGEST_LOADER, &size);
    bool found = bytes && find_bytes(bytes, size, symbol, sizeof symbol);
    arena_free(&scratch);
    return found;
}

/* The ODROID-XU4's libOpenCL.so is an empty library that links to libmali.so. */
static const char *library_behind(const struct host *host, const char *stub)
{
    struct host searcher = *host;
    dependency_list dependencies = library_dependencies(&searcher, stub);
    EACH(dependency, dependencies)
        if (dependency->path && has_entry_point(dependency->path))
            return dependency->path;
    return NULL;
}

struct loader_facts inspect_loader(const struct host *host, const char *path)
{
    struct loader_facts loader = {
        .path = path,
        .default_directory =
            arena_printf(host->arena, "%s%s/vendors", host->root, this_system.configuration),
        .reads_variables = true,
        .reads_vendor_path = true};
    struct arena scratch = {0};
    size_t size = 0;
    const char *bytes = path ? read_regular_file(&scratch, path, LARGEST_LOADER, &size) : NULL;
    if (bytes && !mentions(bytes, size, "clGetPlatformIDs"))
        loader.stub_for = library_behind(host, path);
    if (loader.stub_for)
        bytes = read_regular_file(&scratch, loader.stub_for, LARGEST_LOADER, &size);
    if (bytes) {
        const char *directory = built_in_directory(host->arena, bytes, size);
        loader.kind = mentions(bytes, size, "OCL_ICD_ASSUME_ICD_EXTENSION") ? LOADER_OCL_ICD
                      : directory && size < LARGEST_LOADER                  ? LOADER_KHRONOS
                                                                            : LOADER_VENDOR;
        loader.reads_vendor_path = mentions(bytes, size, "OPENCL_VENDOR_PATH");
        loader.reads_variables = mentions(bytes, size, "OCL_ICD_VENDORS");
        loader.reads_layers = mentions(bytes, size, "OPENCL_LAYERS");
        loader.reads_layer_files = mentions(bytes, size, "OPENCL_LAYER_PATH");
        /* Under a root, workers send the loader there, which works only if it reads variables. */
        if (directory && (!*host->root || !loader.reads_variables))
            loader.default_directory = directory;
        loader.reads_subdirectories =
            path_exists(arena_printf(&scratch, "%s/../../../conda-meta", loader.default_directory));
    }
    arena_free(&scratch);
    return loader;
}

static void add_file(const struct host *host, struct registry *registry, struct icd_file file)
{
    const struct loader_facts *loader = &registry->loader;
    if (file.problem == ICD_SOUND && loader->kind != LOADER_VENDOR &&
        (strcmp(file.library, this_system.loader_name) == 0 ||
         same_file(file.library, loader->path))) {
        file.problem = ICD_NAMES_LOADER;
        file.stops_loader = loader->kind == LOADER_KHRONOS;
    }
    LIST_ADD(host->arena, registry->files, file);
}

static int read_directory(const struct host *host, struct registry *registry, const char *path,
                          string_list *subdirectories)
{
    DIR *directory = opendir(path);
    if (!directory)
        return errno;
    enum loader_kind rules = registry->loader.kind;
    for (struct dirent *entry; registry->files.count + registry->ignored.count < MOST_ENTRIES &&
                               (entry = readdir(directory));) {
        const char *name = entry->d_name;
        const char *file =
            arena_printf(host->arena, "%s%s%s", path, ends_with(path, "/") ? "" : "/", name);
        if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
            continue;
        if (subdirectories && is_directory(file))
            LIST_ADD(host->arena, *subdirectories, file);
        else if (ends_with(name, ".icd") && (strcmp(name, ".icd") != 0 || rules == LOADER_KHRONOS))
            add_file(host, registry, read_icd_file(host->arena, file, rules));
        else
            LIST_ADD(host->arena, registry->ignored, file);
    }
    closedir(directory);
    return 0;
}

static void read_filenames(const struct host *host, struct registry *registry)
{
    static const char variable[] = "OCL_ICD_FILENAMES";
    const char *value = variable_in(&host->environment, variable);
    if (!value ||
        (registry->loader.kind != LOADER_KHRONOS && registry->loader.kind != LOADER_UNKNOWN))
        return;
    if (*value == ':' || strstr(value, "::"))
        add_file(
            host, registry,
            (struct icd_file){
                .variable = variable, .library = "", .problem = ICD_EMPTY, .stops_loader = true});
    string_list libraries = split(host->arena, value, ":");
    EACH(library, libraries)
        add_file(host, registry, (struct icd_file){.variable = variable, .library = *library});
}

/* ocl-icd also takes one .icd file, or one library, for OCL_ICD_VENDORS. */
static void read_single(const struct host *host, struct registry *registry, const char *value)
{
    if (!ends_with(value, ".icd")) {
        add_file(host, registry,
                 (struct icd_file){.variable = registry->variable, .library = value});
    } else {
        const char *inside = arena_printf(host->arena, "%s/%s", registry->directory, value);
        registry->only_file =
            !strchr(value, '/') && (path_exists(inside) || !path_exists(value)) ? inside : value;
        if (path_exists(registry->only_file))
            add_file(host, registry,
                     read_icd_file(host->arena, registry->only_file, LOADER_OCL_ICD));
    }
    registry->directory = NULL;
}

struct registry read_registry(const struct host *host, struct loader_facts loader)
{
    struct registry registry = {.loader = loader, .directory = loader.default_directory};
    const char *vendors = variable_in(&host->environment, "OCL_ICD_VENDORS");
    const char *vendor_path = variable_in(&host->environment, "OPENCL_VENDOR_PATH");
    bool khronos = loader.kind == LOADER_KHRONOS;
    if (loader.reads_variables)
        read_filenames(host, &registry);
    if (vendor_path && *vendor_path && loader.reads_vendor_path) {
        registry.variable = "OPENCL_VENDOR_PATH";
        registry.directory = vendor_path;
    }
    if (vendors && loader.reads_variables && (*vendors || khronos)) {
        registry.variable = "OCL_ICD_VENDORS";
        bool names_a_file =
            !is_directory(vendors) && (path_exists(vendors) || ends_with(vendors, ".icd") ||
                                       strstr(base_name(vendors), ".so"));
        if (!khronos && names_a_file) {
            read_single(host, &registry, vendors);
            return registry;
        }
        registry.directory = vendors;
    }
    string_list subdirectories = {0};
    int error = read_directory(host, &registry, registry.directory,
                               loader.reads_subdirectories ? &subdirectories : NULL);
    registry.directory_fault = fault_of(host->arena, error);
    EACH(subdirectory, subdirectories)
        read_directory(host, &registry, *subdirectory, NULL);
    return registry;
}
