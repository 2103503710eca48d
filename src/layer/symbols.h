/* The dynamic symbols of an object that glibc has mapped. */
#ifndef CLINFO_LAYER_SYMBOLS_H
#define CLINFO_LAYER_SYMBOLS_H

#include <link.h>
#include <stdbool.h>

/* The entry of its dynamic section with that tag, and what such an entry points to; or NULL. */
ElfW(Dyn) * dynamic_entry(const struct link_map *map, ElfW(Sxword) tag);
void *table_of(const struct link_map *map, ElfW(Sxword) tag);

/* The function of that name that the object itself defines, or NULL. */
void *defined_function(const struct link_map *map, const char *name);

/* Has `replace` choose the address of each function that the object defines. Call it before the
 * object is relocated: every later lookup, by the linker or by dlsym, then gets that address.
 * Returns the object's new symbol table, for free_symbols() once it is unloaded; or NULL. */
struct symbols *redirect_functions(const struct link_map *map,
                                   void *(*replace)(const char *name, void *address, void *context),
                                   void *context);
void free_symbols(struct symbols *symbols);

/* Calls `note` for each symbol that the object needs of others. */
void each_import(const struct link_map *map, void (*note)(const char *name));

#endif
