/* Tells a library's architecture from its Mach-O header, where other systems read ELF. */
#include "../bsd/bsd.h"

#include <errno.h>
#include <mach-o/dyld.h>
#include <string.h>

static const char *architecture_of(cpu_type_t cpu)
{
    return cpu == CPU_TYPE_ARM64    ? "64-bit ARM"
           : cpu == CPU_TYPE_X86_64 ? "64-bit x86"
                                    : "an unknown processor";
}

static cpu_type_t own_cpu(void)
{
    return _dyld_get_image_header(0)->cputype;
}

const char *own_architecture(struct arena *arena)
{
    (void)arena;
    return architecture_of(own_cpu());
}

struct elf_facts inspect_elf(struct arena *arena, const char *path)
{
    static const char universal[] = "\xCA\xFE\xBA\xBE";
    struct mach_header_64 header;
    size_t size = 0;
    const char *bytes = read_regular_file(arena, path, sizeof header, &size);
    if (!bytes)
        return (struct elf_facts){.binary = {BINARY_UNREADABLE, fault_of(arena, errno), NULL}};
    if (size < sizeof header)
        return (struct elf_facts){.binary.state = BINARY_TRUNCATED};
    /* The linker says so if a file with several architectures lacks this one. */
    if (starts_with(bytes, universal))
        return (struct elf_facts){.binary.state = BINARY_USABLE};
    memcpy(&header, bytes, sizeof header);
    if (header.magic != MH_MAGIC_64)
        return (struct elf_facts){.binary.state = BINARY_NOT_A_LIBRARY};
    return (struct elf_facts){
        .binary = {.state = header.cputype == own_cpu() ? BINARY_USABLE : BINARY_FOREIGN,
                   .architecture = architecture_of(header.cputype)}};
}
