/* Looks a library up in glibc's /etc/ld.so.cache. */
#include "linux.h"

#include <string.h>

enum { LARGEST_CACHE = 8 << 20 };

/* Offsets of strings count from the header. */
static const char cache_magic[] = "glibc-ld.so.cache1.1";
struct cache_header {
    char magic[sizeof cache_magic - 1];
    uint32_t entry_count;
    uint32_t rest[6];
};
struct cache_entry {
    uint32_t flags;
    uint32_t name;
    uint32_t path;
    uint32_t rest[3];
};

string_list cached_places(struct host *host, const char *name)
{
    string_list places = {0};
    if (!host->linker_cache)
        host->linker_cache = read_regular_file(host->arena, host_path(host, "/etc/ld.so.cache"),
                                               LARGEST_CACHE, &host->linker_cache_size);
    /* Before glibc 2.32, a table in an older format comes first. */
    const char *cache = host->linker_cache ? memmem(host->linker_cache, host->linker_cache_size,
                                                    cache_magic, strlen(cache_magic))
                                           : NULL;
    size_t size = cache ? host->linker_cache_size - (size_t)(cache - host->linker_cache) : 0;
    struct cache_header header;
    struct cache_entry entry;
    if (size < sizeof header)
        return places;
    memcpy(&header, cache, sizeof header);
    for (size_t i = 0; i < header.entry_count && i < (size - sizeof header) / sizeof entry; i++) {
        memcpy(&entry, cache + sizeof header + i * sizeof entry, sizeof entry);
        if (entry.name < size && entry.path < size && strcmp(cache + entry.name, name) == 0)
            LIST_ADD(host->arena, places, host_path(host, cache + entry.path));
    }
    return places;
}
