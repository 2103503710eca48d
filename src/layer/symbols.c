/* An object's symbol table is read-only, but the pointer to it is not until it is relocated. So the
 * object gets a changed copy. Unlike la_symbind, that reaches code built with -fno-plt. */
#include "symbols.h"

#include <string.h>
#include <sys/mman.h>

struct symbols {
    size_t size;
    ElfW(Sym) table[];
};

struct gnu_hash {
    uint32_t bucket_count;
    uint32_t first_symbol;
    uint32_t filter_words;
    uint32_t filter_shift;
    ElfW(Addr) filter[];
};

ElfW(Dyn) * dynamic_entry(const struct link_map *map, ElfW(Sxword) tag)
{
    for (ElfW(Dyn) *entry = map->l_ld; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry;
    return NULL;
}

static void *at_address(ElfW(Addr) address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr): ELF has addresses as numbers */
}

/* glibc adds the base to these entries, unless the section is read-only, as the vDSO's is. */
void *table_of(const struct link_map *map, ElfW(Sxword) tag)
{
    const ElfW(Dyn) *entry = dynamic_entry(map, tag);
    return entry && entry->d_un.d_ptr >= map->l_addr ? at_address(entry->d_un.d_ptr) : NULL;
}

static const uint32_t *buckets_of(const struct gnu_hash *hash)
{
    return (const uint32_t *)(hash->filter + hash->filter_words);
}

/* The index after the last symbol of the chain that has this one. */
static size_t end_of_chain(const struct gnu_hash *hash, size_t symbol)
{
    const uint32_t *chains = buckets_of(hash) + hash->bucket_count;
    if (!symbol)
        return 0;
    while (!(chains[symbol - hash->first_symbol] & 1))
        symbol++;
    return symbol + 1;
}

static size_t symbol_count(const struct link_map *map)
{
    const struct gnu_hash *hash = table_of(map, DT_GNU_HASH);
    if (!hash) {
        const Elf_Symndx *old_hash = table_of(map, DT_HASH);
        return old_hash ? old_hash[1] : 0;
    }
    size_t last = 0;
    for (size_t i = 0; i < hash->bucket_count; i++)
        last = buckets_of(hash)[i] > last ? buckets_of(hash)[i] : last;
    return end_of_chain(hash, last);
}

static bool is_own_function(const ElfW(Sym) * symbol)
{
    return symbol->st_shndx != SHN_UNDEF && ELF32_ST_TYPE(symbol->st_info) == STT_FUNC;
}

void *defined_function(const struct link_map *map, const char *name)
{
    const ElfW(Sym) *table = table_of(map, DT_SYMTAB);
    const char *names = table_of(map, DT_STRTAB);
    const struct gnu_hash *hash = table_of(map, DT_GNU_HASH);
    if (!table || !names || (hash && !hash->bucket_count))
        return NULL;
    uint32_t key = 5381;
    for (const char *at = name; *at; at++)
        key = key * 33 + (unsigned char)*at;
    size_t first = hash ? buckets_of(hash)[key % hash->bucket_count] : 0;
    size_t end = hash ? end_of_chain(hash, first) : symbol_count(map);
    for (size_t i = first; i < end; i++)
        if (is_own_function(&table[i]) && strcmp(names + table[i].st_name, name) == 0)
            return at_address(map->l_addr + table[i].st_value);
    return NULL;
}

struct symbols *redirect_functions(const struct link_map *map,
                                   void *(*replace)(const char *name, void *address, void *context),
                                   void *context)
{
    const ElfW(Sym) *table = table_of(map, DT_SYMTAB);
    const char *names = table_of(map, DT_STRTAB);
    size_t count = symbol_count(map);
    if (!table || !names || !count)
        return NULL;
    size_t size = sizeof(struct symbols) + count * sizeof *table;
    struct symbols *copy =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (copy == MAP_FAILED)
        return NULL;
    copy->size = size;
    memcpy(copy->table, table, count * sizeof *table);
    for (ElfW(Sym) *symbol = copy->table; symbol < copy->table + count; symbol++) {
        if (!is_own_function(symbol))
            continue;
        void *address = at_address(map->l_addr + symbol->st_value);
        symbol->st_value =
            (ElfW(Addr))replace(names + symbol->st_name, address, context) - map->l_addr;
    }
    mprotect(copy, size, PROT_READ);
    dynamic_entry(map, DT_SYMTAB)->d_un.d_ptr = (ElfW(Addr))copy->table;
    return copy;
}

void free_symbols(struct symbols *symbols)
{
    munmap(symbols, symbols->size);
}

void each_import(const struct link_map *map, void (*note)(const char *name))
{
    const ElfW(Sym) *table = table_of(map, DT_SYMTAB);
    const char *names = table_of(map, DT_STRTAB);
    const struct gnu_hash *hash = table_of(map, DT_GNU_HASH);
    /* Only what an object defines is hashed, and that comes last. */
    size_t count = !table || !names ? 0 : hash ? hash->first_symbol : symbol_count(map);
    for (size_t i = 1; i < count; i++)
        if (table[i].st_shndx == SHN_UNDEF && ELF32_ST_BIND(table[i].st_info) == STB_GLOBAL)
            note(names + table[i].st_name);
}
