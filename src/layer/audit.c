/* The way in under glibc, as an LD_AUDIT library. It is told of each object that is loaded, and
 * stands in front of any that defines OpenCL's functions, whatever its name and whoever loads it.
 * With la_pltenter or la_symbind here, glibc would slow every call between libraries. */
#include "old_glibc.h"
#include "opencl/layer.h"
#include "process/process.h"
#include "static_tls.h"
#include "symbols.h"

#include <string.h>

static struct {
    const uintptr_t *cookie; /* how glibc names the object; NULL while the place is free */
    struct symbols *symbols; /* stays until the place is reused, as exit handlers still bind */
} redirected[MOST_LIBRARIES];

static void *replace(const char *name, void *address, void *library)
{
    return entry_for(library, function_named(name), address);
}

static bool stand_in_front(const struct link_map *map, const uintptr_t *cookie)
{
    for (size_t i = 0; i < MOST_LIBRARIES; i++) {
        if (redirected[i].cookie)
            continue;
        if (redirected[i].symbols)
            free_symbols(redirected[i].symbols);
        redirected[i].symbols = redirect_functions(map, replace, fresh_library(i, map->l_name));
        redirected[i].cookie = redirected[i].symbols ? cookie : NULL;
        return redirected[i].symbols;
    }
    return false;
}

static bool has_a_library(void)
{
    for (size_t i = 0; i < MOST_LIBRARIES; i++)
        if (redirected[i].cookie)
            return true;
    return false;
}

static void watch_library(const struct link_map *map, const uintptr_t *cookie)
{
    if (defined_function(map, "clGetPlatformIDs")) {
        if (!stand_in_front(map, cookie))
            note_bypass(map->l_name);
    } else if (defined_function(map, "clGetExtensionFunctionAddress") && !has_a_library()) {
        /* A driver, so the program has a loader built into it. */
        note_bypass(map->l_name);
    }
}

static bool is_imported[FUNCTION_COUNT];

static void note_import(const char *name)
{
    is_imported[function_named(name)] = true;
}

/* The linker then refuses the program, in words that are not overheard. */
static void check_imports(void)
{
    for (enum function_id id = NO_FUNCTION + 1; has_a_library() && id < FUNCTION_COUNT; id++) {
        for (size_t i = 0; i < MOST_LIBRARIES; i++)
            is_imported[id] &= !(redirected[i].cookie && layer.libraries[i].functions[id]);
        if (is_imported[id])
            process_lacks(functions[id].name);
        is_imported[id] = false;
    }
}

EXPORTED unsigned la_version(unsigned version)
{
    /* The versions differ only in la_symbind and la_pltenter. */
    if (!start_layer())
        return 0;
    process_started();
    return version;
}

/* NOLINTNEXTLINE(readability-non-const-parameter) */
EXPORTED char *la_objsearch(const char *name, uintptr_t *cookie, unsigned flag)
{
    (void)cookie;
    (void)flag;
    process_searches(name);
    return (char *)name;
}

/* NOLINTNEXTLINE(readability-non-const-parameter) */
EXPORTED void la_preinit(uintptr_t *cookie)
{
    process_linked(as_pointer(*cookie)); /* a cookie starts as the object's link map */
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the prototype is glibc's */
EXPORTED unsigned la_objopen(struct link_map *map, Lmid_t space, uintptr_t *cookie)
{
    if (space == LM_ID_BASE) {
        make_room_for_tls(map);
        keep_from_profiler(map);
    }
    /* This library has a copy of libc, which is not told of the program's forks. */
    void *register_atfork = space == LM_ID_BASE ? defined_function(map, "__register_atfork") : NULL;
    if (register_atfork)
        layer.register_atfork = register_atfork;
    /* Before glibc 2.34, libpthread has write() and wait() too. */
    if (register_atfork || (space == LM_ID_BASE && strstr(map->l_name, "/libpthread.so")))
        redirect_functions(map, process_function, NULL);
    process_loaded(map);
    /* What is loaded during a call is a driver or a layer, unless the caller is only a shim. And
     * the program calls its own functions without looking them up. */
    if (this_thread.is_in_call && !strstr(map->l_name, "libOpenCL"))
        return 0;
    if (*map->l_name)
        watch_library(map, cookie);
    if (layer.records) {
        each_import(map, note_import);
        check_imports();
    }
    return 0;
}

/* NOLINTNEXTLINE(readability-non-const-parameter) */
EXPORTED void la_activity(uintptr_t *cookie, unsigned event)
{
    /* The cookie starts as the first object of the namespace. Audit libraries have their own. */
    if (event == LA_ACT_CONSISTENT && *cookie == (uintptr_t)_r_debug.r_map)
        end_start_up();
}

/* NOLINTNEXTLINE(readability-non-const-parameter) */
EXPORTED unsigned la_objclose(uintptr_t *cookie)
{
    for (size_t i = 0; i < MOST_LIBRARIES; i++)
        if (redirected[i].cookie == cookie)
            redirected[i].cookie = NULL;
    return 0;
}
