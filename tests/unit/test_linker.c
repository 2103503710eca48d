/* The model of glibc's linker, on libraries that are nothing but their headers. */
#include "unit.h"

#include "collect/host/linux/linux.h"

#include <elf.h>
#include <ftw.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

extern const ElfW(Ehdr) own_image[] __asm__("__ehdr_start") __attribute__((visibility("hidden")));

struct image {
    ElfW(Ehdr) header;
    ElfW(Phdr) segments[2];
    ElfW(Dyn) dynamic[5];
    char strings[3][256];
};

static char root[] = "/tmp/clinfo-test-XXXXXX";

static struct image library(const char *needed, const char *rpath, const char *runpath)
{
    const char *texts[] = {needed, rpath, runpath};
    static const int tags[] = {DT_NEEDED, DT_RPATH, DT_RUNPATH};
    struct image image = {
        .header = own_image[0],
        .segments = {{.p_type = PT_LOAD, .p_filesz = sizeof image},
                     {.p_type = PT_DYNAMIC, .p_offset = offsetof(struct image, dynamic)}},
        .dynamic = {{DT_STRTAB, {offsetof(struct image, strings)}}}};
    image.header.e_phoff = offsetof(struct image, segments);
    image.header.e_phnum = COUNT_OF(image.segments);
    for (size_t i = 0, used = 1; i < COUNT_OF(tags); i++) {
        if (!texts[i])
            continue;
        snprintf(image.strings[i], sizeof image.strings[i], "%s", texts[i]);
        image.dynamic[used++] = (ElfW(Dyn)){tags[i], {i * sizeof image.strings[i]}};
    }
    return image;
}

static struct image leaf(void)
{
    return library(NULL, NULL, NULL);
}

static const char *put(struct arena *arena, const char *place, struct image image)
{
    const char *path = arena_printf(arena, "%s/%s", root, place);
    for (const char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));)
        mkdir(arena_copy_n(arena, path, (size_t)(slash - path)), 0755);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(&image, sizeof image, 1, file), 1);
    assert_int_equal(fclose(file), 0);
    return path;
}

static struct host made_up_host(struct arena *arena)
{
    struct host host = {.arena = arena, .root = root};
    LIST_ADD(arena, host.environment,
             arena_printf(arena, "LD_LIBRARY_PATH=%s/first:%s/second", root, root));
    return host;
}

static const char *last_dependency(struct host *host, const char *path)
{
    dependency_list found = library_dependencies(host, path);
    return found.items[found.count - 1].path;
}

TEST(rpath_comes_before_the_variable_and_that_before_runpath_and_the_system)
{
    struct host host = made_up_host(arena);
    const char *with_rpath = put(arena, "a/old.so", library("liba.so", "$ORIGIN/own", NULL));
    const char *with_runpath = put(arena, "a/new.so", library("liba.so", NULL, "${ORIGIN}/own"));
    assert_null(last_dependency(&host, with_runpath));
    const char *system = put(arena, "usr/lib/liba.so", leaf());
    assert_string_equal(last_dependency(&host, with_runpath), system);
    const char *own = put(arena, "a/own/liba.so", leaf());
    assert_string_equal(last_dependency(&host, with_runpath), own);
    const char *second = put(arena, "second/liba.so", leaf());
    assert_string_equal(last_dependency(&host, with_runpath), second);
    const char *first = put(arena, "first/liba.so", leaf());
    assert_string_equal(last_dependency(&host, with_runpath), first);
    assert_string_equal(last_dependency(&host, with_rpath), own);
    assert_string_equal(resolve_library(&host, "liba.so"), first);
    assert_string_equal(system_copy_of(&host, "liba.so", first), system);
}

TEST(rpath_is_inherited_and_runpath_is_not)
{
    struct host host = made_up_host(arena);
    const char *with_rpath = put(arena, "b/old.so", library("libb.so", "$ORIGIN", NULL));
    const char *with_runpath = put(arena, "b/new.so", library("libb.so", NULL, "$ORIGIN"));
    const char *inner = put(arena, "b/libinner.so", leaf());
    put(arena, "b/libb.so", library("libinner.so", NULL, NULL));
    assert_string_equal(last_dependency(&host, with_rpath), inner);
    assert_null(last_dependency(&host, with_runpath));
    put(arena, "b/libb.so", library("libinner.so", NULL, "/nowhere"));
    assert_null(last_dependency(&host, with_rpath));
}

TEST(a_library_for_another_machine_is_passed_over)
{
    struct host host = made_up_host(arena);
    struct image others[] = {leaf(), leaf(), leaf()};
    others[0].header.e_ident[EI_CLASS] ^= ELFCLASS32 ^ ELFCLASS64;
    others[1].header.e_ident[EI_DATA] ^= ELFDATA2LSB ^ ELFDATA2MSB;
    others[2].header.e_machine = EM_SPARC;
    const char *sound = put(arena, "second/libmixed.so", leaf());
    assert_int_equal(inspect_elf(arena, sound).binary.state, BINARY_USABLE);
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        const char *other = put(arena, "first/libmixed.so", others[i]);
        assert_int_equal(inspect_elf(arena, other).binary.state, BINARY_FOREIGN);
        assert_string_equal(resolve_library(&host, "libmixed.so"), sound);
    }
}

TEST(this_machine_s_libraries_are_not_found_under_another_root)
{
    struct host host = made_up_host(arena);
    assert_null(resolve_library(&host, "libc.so.6"));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(rpath_comes_before_the_variable_and_that_before_runpath_and_the_system),
        RUN(rpath_is_inherited_and_runpath_is_not),
        RUN(a_library_for_another_machine_is_passed_over),
        RUN(this_machine_s_libraries_are_not_found_under_another_root)};
    if (!mkdtemp(root))
        return 1;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS) != 0 || failures;
}
