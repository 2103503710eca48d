#include "old_glibc.h"

#include "opencl/layer.h"
#include "symbols.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <stdlib.h>
#include <string.h>

/* How a table of offsets begins, on x86 and ARM. */
struct offsets {
    const void *dynamic;
    const struct link_map *object;
    const void *resolver;
};

static struct offsets *offsets_of(const struct link_map *map)
{
    return table_of(map, DT_JMPREL) ? table_of(map, DT_PLTGOT) : NULL;
}

static bool has_flag(const struct link_map *map, ElfW(Sxword) tag, size_t flag)
{
    const ElfW(Dyn) *entry = dynamic_entry(map, tag);
    return entry && (entry->d_un.d_val & flag);
}

/* The profiler ignores an object's wish for that. Its other relocations are never put off, and
 * linkers place them just before those of its calls. */
static void bind_at_once(const struct link_map *map)
{
    bool has_addends = dynamic_entry(map, DT_RELA);
    const char *others = table_of(map, has_addends ? DT_RELA : DT_REL);
    ElfW(Dyn) *others_size = dynamic_entry(map, has_addends ? DT_RELASZ : DT_RELSZ);
    ElfW(Dyn) *calls_size = dynamic_entry(map, DT_PLTRELSZ);
    if (!others || !others_size || !calls_size ||
        others + others_size->d_un.d_val != table_of(map, DT_JMPREL))
        return;
    others_size->d_un.d_val += calls_size->d_un.d_val;
    dynamic_entry(map, DT_JMPREL)->d_un.d_ptr += calls_size->d_un.d_val;
    calls_size->d_un.d_val = 0;
}

/* glibc gets a stand-in to write its profiler into. The object gets the plain resolver, which is in
 * this library's own table. */
static void bind_lazily(const struct link_map *map, struct offsets *offsets)
{
    enum { AT_A_TIME = 1024 };
    static struct offsets *stand_ins;
    static size_t taken;
    Dl_info unused;
    struct link_map *self = NULL;
    dladdr1(&taken, &unused, (void **)&self, RTLD_DL_LINKMAP);
    const struct offsets *own = self ? offsets_of(self) : NULL;
    if (taken % AT_A_TIME == 0)
        stand_ins = take_memory(AT_A_TIME * sizeof *stand_ins);
    /* A prelinked object has a use of its own for the second entry. */
    if (!own || !own->resolver || !stand_ins || offsets->object)
        return;
    *offsets = (struct offsets){offsets->dynamic, map, own->resolver};
    dynamic_entry(map, DT_PLTGOT)->d_un.d_ptr = (ElfW(Addr)) & stand_ins[taken++ % AT_A_TIME];
}

static bool is_needless(void)
{
#if defined __x86_64__ || defined __i386__ || defined __arm__ || defined __aarch64__
    /* A user's own audit library may depend on the profiler. Those under /proc are ours. */
    const char *libraries = getenv("LD_AUDIT");
    return strverscmp(gnu_get_libc_version(), "2.35") >= 0 || !libraries ||
           strncmp(libraries, "/proc/", strlen("/proc/")) != 0;
#else
    return true;
#endif
}

void keep_from_profiler(const struct link_map *map)
{
    static int applies = -1; /* decided at the start, before the program changes its variables */
    applies = applies < 0 ? !is_needless() : applies;
    struct offsets *offsets = applies && map->l_addr != _r_debug.r_ldbase ? offsets_of(map) : NULL;
    if (!offsets)
        return;
    if (dynamic_entry(map, DT_BIND_NOW) || has_flag(map, DT_FLAGS, DF_BIND_NOW) ||
        has_flag(map, DT_FLAGS_1, DF_1_NOW))
        bind_at_once(map);
    else
        bind_lazily(map, offsets);
}
