/* Looks a name up among the dynamic symbols of an ELF file of this program's word size. The file is
 * a target's, so it is only read, within limits. */
#include "target.h"

#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_TABLE = 32 << 20 };

/* With a NUL after them; NULL unless all are there. */
static void *read_part(struct arena *arena, int file, uint64_t offset, uint64_t size)
{
    void *bytes = size <= LARGEST_TABLE ? arena_array(arena, size / 8 + 1, 8) : NULL;
    return bytes && pread(file, bytes, size, (off_t)offset) == (ssize_t)size ? bytes : NULL;
}

static uintptr_t look_up(struct arena *arena, int file, const char *names, uintptr_t base)
{
    const ElfW(Ehdr) *header = read_part(arena, file, 0, sizeof *header);
    if (!header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_shentsize != sizeof(ElfW(Shdr)) || header->e_ehsize != sizeof *header)
        return 0;
    const ElfW(Shdr) *sections =
        read_part(arena, file, header->e_shoff, header->e_shnum * sizeof *sections);
    for (size_t i = 0; sections && i < header->e_shnum; i++) {
        if (sections[i].sh_type != SHT_DYNSYM || sections[i].sh_link >= header->e_shnum)
            continue;
        const ElfW(Shdr) *table = &sections[sections[i].sh_link];
        const ElfW(Sym) *symbols =
            read_part(arena, file, sections[i].sh_offset, sections[i].sh_size);
        const char *strings = read_part(arena, file, table->sh_offset, table->sh_size);
        for (size_t at = 0; symbols && strings && at < sections[i].sh_size / sizeof *symbols; at++)
            if (symbols[at].st_shndx != SHN_UNDEF && symbols[at].st_name < table->sh_size &&
                strings[symbols[at].st_name] && has_word(names, strings + symbols[at].st_name))
                return symbols[at].st_value + (header->e_type == ET_DYN ? base : 0);
        break;
    }
    return 0;
}

uintptr_t address_of_symbol(const char *path, const char *names, uintptr_t base)
{
    struct stat status;
    int file = stat(path, &status) == 0 && S_ISREG(status.st_mode)
                   ? open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)
                   : -1;
    if (file < 0)
        return 0;
    struct arena scratch = {0};
    uintptr_t address = look_up(&scratch, file, names, base);
    arena_free(&scratch);
    close(file);
    return address;
}
