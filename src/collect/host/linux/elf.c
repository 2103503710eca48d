/* Reads a library's ELF headers. dlerror() says "no such file" for a library of another
 * architecture, and a truncated one raises SIGBUS, so only the file itself tells the truth. */
#include "linux.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_SEGMENTS = 64, MOST_DYNAMIC_ENTRIES = 512, LONGEST_STRING = 4096 };
enum { LARGEST_TABLE = 32 << 20 };
enum { FLOAT_ABI = EF_ARM_ABI_FLOAT_HARD | EF_ARM_ABI_FLOAT_SOFT };

/* This program's own header, which the linker provides. */
extern const ElfW(Ehdr) own_image[] __asm__("__ehdr_start") __attribute__((visibility("hidden")));
#define own_header (own_image[0])

/* The fields up to the machine lie at the same places in both classes. */
union header {
    Elf32_Ehdr narrow;
    ElfW(Ehdr) native;
};

static unsigned float_abi(const union header *header)
{
    bool is_arm =
        header->narrow.e_machine == EM_ARM && header->narrow.e_ident[EI_CLASS] == ELFCLASS32;
    return is_arm ? header->narrow.e_flags & FLOAT_ABI : 0;
}

static const char *describe(struct arena *arena, const union header *header)
{
    static const char *const machines[] = {
        [EM_386] = "x86",     [EM_X86_64] = "x86",  [EM_ARM] = "ARM",
        [EM_AARCH64] = "ARM", [EM_PPC64] = "POWER", [EM_RISCV] = "RISC-V"};
    unsigned machine = header->narrow.e_machine;
    unsigned abi = float_abi(header);
    return arena_printf(arena, "%d-bit %s%s",
                        header->narrow.e_ident[EI_CLASS] == ELFCLASS32 ? 32 : 64,
                        machine < COUNT_OF(machines) && machines[machine]
                            ? machines[machine]
                            : arena_printf(arena, "ELF machine %u", machine),
                        !abi                           ? ""
                        : abi == EF_ARM_ABI_FLOAT_HARD ? ", hard-float"
                                                       : ", soft-float");
}

const char *own_architecture(struct arena *arena)
{
    return describe(arena, &(union header){.native = own_header});
}

const char *own_multiarch(void)
{
    switch (own_header.e_machine) {
    case EM_X86_64:
        return "x86_64-linux-gnu";
    case EM_386:
        return "i386-linux-gnu";
    case EM_AARCH64:
        return "aarch64-linux-gnu";
    case EM_ARM:
        return float_abi(&(union header){.native = own_header}) == EF_ARM_ABI_FLOAT_SOFT
                   ? "arm-linux-gnueabi"
                   : "arm-linux-gnueabihf";
    case EM_PPC64:
        return "powerpc64le-linux-gnu";
    default:
        return "riscv64-linux-gnu";
    }
}

const char *own_musl_name(struct arena *arena)
{
    static const char mark[] = "ld-musl-";
    const char *image = (const char *)own_image;
    const ElfW(Phdr) *segments = (const void *)(image + own_header.e_phoff);
    for (size_t i = 0; i < own_header.e_phnum; i++) {
        /* The interpreter's path lies in the first segment, which begins with the header. */
        const char *name =
            segments[i].p_type == PT_INTERP ? strstr(image + segments[i].p_offset, mark) : NULL;
        if (name)
            return arena_copy_n(arena, name, strcspn(name, "."));
    }
    return NULL;
}

static bool is_foreign(const union header *header)
{
    unsigned own_abi = float_abi(&(union header){.native = own_header});
    return header->native.e_ident[EI_CLASS] != own_header.e_ident[EI_CLASS] ||
           header->native.e_ident[EI_DATA] != own_header.e_ident[EI_DATA] ||
           header->native.e_machine != own_header.e_machine ||
           (float_abi(header) && own_abi && float_abi(header) != own_abi);
}

static const char *string_at(struct arena *arena, int file, uint64_t offset)
{
    char text[LONGEST_STRING];
    ssize_t got = pread(file, text, sizeof text, (off_t)offset);
    return arena_copy_n(arena, text, got > 0 ? strnlen(text, (size_t)got) : 0);
}

static void read_dynamic(struct arena *arena, int file, const ElfW(Phdr) * dynamic,
                         const ElfW(Phdr) * segments, size_t segment_count, struct elf_facts *facts)
{
    ElfW(Dyn) entries[MOST_DYNAMIC_ENTRIES];
    ssize_t got = pread(file, entries, sizeof entries, (off_t)dynamic->p_offset);
    size_t count = 0;
    uint64_t strings = 0;
    for (; got > 0 && count < (size_t)got / sizeof *entries && entries[count].d_tag != DT_NULL;
         count++)
        for (size_t i = 0; entries[count].d_tag == DT_STRTAB && i < segment_count; i++)
            if (segments[i].p_type == PT_LOAD &&
                entries[count].d_un.d_ptr - segments[i].p_vaddr < segments[i].p_filesz)
                strings = entries[count].d_un.d_ptr - segments[i].p_vaddr + segments[i].p_offset;
    for (size_t i = 0; strings && i < count; i++) {
        uint64_t at = strings + entries[i].d_un.d_val;
        if (entries[i].d_tag == DT_NEEDED)
            LIST_ADD(arena, facts->needed, string_at(arena, file, at));
        else if (entries[i].d_tag == DT_RPATH)
            facts->rpath = string_at(arena, file, at);
        else if (entries[i].d_tag == DT_RUNPATH)
            facts->runpath = string_at(arena, file, at);
    }
}

static enum binary_state read_elf(struct arena *arena, int file, uint64_t size,
                                  struct elf_facts *facts)
{
    union header header = {0};
    ssize_t got = pread(file, &header, sizeof header, 0);
    if (got < SELFMAG || memcmp(header.native.e_ident, ELFMAG, SELFMAG) != 0)
        return size ? BINARY_NOT_A_LIBRARY : BINARY_TRUNCATED;
    if (got < (ssize_t)sizeof header)
        return BINARY_TRUNCATED;
    facts->binary.architecture = describe(arena, &header);
    if (is_foreign(&header))
        return BINARY_FOREIGN;
    ElfW(Phdr) segments[MOST_SEGMENTS];
    size_t count = header.native.e_phnum < MOST_SEGMENTS ? header.native.e_phnum : MOST_SEGMENTS;
    if (pread(file, segments, count * sizeof *segments, (off_t)header.native.e_phoff) !=
        (ssize_t)(count * sizeof *segments))
        return BINARY_TRUNCATED;
    for (const ElfW(Phdr) *segment = segments; segment < segments + count; segment++) {
        if (segment->p_type == PT_LOAD &&
            (segment->p_offset > size || segment->p_filesz > size - segment->p_offset))
            return BINARY_TRUNCATED;
        if (segment->p_type == PT_DYNAMIC)
            read_dynamic(arena, file, segment, segments, count, facts);
    }
    return BINARY_USABLE;
}

/* Returns the open file, or -1 with the reason in `facts`. */
static int open_elf(struct arena *arena, const char *path, struct elf_facts *facts)
{
    *facts = (struct elf_facts){.binary.state = BINARY_NOT_A_LIBRARY};
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return -1;
    int file = exists ? open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC) : -1;
    if (file < 0)
        facts->binary = (struct binary_facts){BINARY_UNREADABLE, fault_of(arena, errno), NULL};
    else
        facts->binary.state = read_elf(arena, file, (uint64_t)status.st_size, facts);
    return file;
}

struct elf_facts inspect_elf(struct arena *arena, const char *path)
{
    struct elf_facts facts;
    int file = open_elf(arena, path, &facts);
    if (file >= 0)
        close(file);
    return facts;
}

/* With a NUL after them; NULL unless all are there. */
static void *read_part(struct arena *arena, int file, uint64_t offset, uint64_t size)
{
    void *bytes = size <= LARGEST_TABLE ? arena_array(arena, size / 8 + 1, 8) : NULL;
    return bytes && pread(file, bytes, size, (off_t)offset) == (ssize_t)size ? bytes : NULL;
}

static uintptr_t look_up(struct arena *arena, int file, const char *names, uintptr_t base)
{
    const ElfW(Ehdr) *header = read_part(arena, file, 0, sizeof *header);
    const ElfW(Shdr) *sections =
        header ? read_part(arena, file, header->e_shoff, header->e_shnum * sizeof *sections) : NULL;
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
    struct arena scratch = {0};
    struct elf_facts facts;
    int file = open_elf(&scratch, path, &facts);
    uintptr_t address =
        facts.binary.state == BINARY_USABLE ? look_up(&scratch, file, names, base) : 0;
    if (file >= 0)
        close(file);
    arena_free(&scratch);
    return address;
}
