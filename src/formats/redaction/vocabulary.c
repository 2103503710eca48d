/* The words and file names that identify nobody. */
#include "redaction.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_WORD = 40, LONGEST_NUMBER = 4, MOST_LEARNT_BYTES = 16384 };

/* No word here may be a common name of a person. In parts, as C limits the length of a string. */
static const char *const vocabulary[] = {
    /* Our placeholders. */
    "file host private root user uuid",
    /* Makers, products and drivers. */
    "adreno altera amd amdgpu amdgpupro ampere apple arc arm asahi beignet broadcom clover clvk "
    "comgr cuda egl epyc etnaviv fiji freedreno geforce gfx gl gles hawaii hip hsa imagination "
    "intel jetson kbase kepler kfd khronos level llvm llvmpipe mali mesa microsoft mig msm navi "
    "nouveau nv nvidia nvrm ocl oclgrind odroid oneapi opencl opengl orangepi orin panfrost "
    "panthor pocl polaris powervr pthread quadro qualcomm radeon radeonsi raspberrypi rock "
    "rockchip rocm rocr rtx rusticl ryzen tegra tesla titan turing uvm vega vivante volta vulkan "
    "xe xeon xid xilinx zink",
    /* Systems and tools. */
    "aarch alpine anaconda android apptainer apt arch archlinux armbian armhf bash cc centos clang "
    "clinfo conda cygwin darwin debian dnf docker eabi fedora flatpak freebsd gcc gentoo glibc gnu "
    "gnueabihf java kali ld linux macos mamba manjaro micromamba miniconda miniforge mint musl nix "
    "nixos opensuse pacman podman pyopencl python raspbian redhat rhel sh singularity slurm snap "
    "snapd spack steam sudo suse systemd termux ubuntu udev venv windows wine wsl",
    /* Folders, files and groups. */
    "adm admin app appdata applications apps audio bin build cache cdrom char com common compiler "
    "compute computecache conf config corporation crt crtbegin crtend crti crtn current data debug "
    "default "
    "desktop dev dialout dist documents downloads dri drirc driver drivers drm env envs etc export "
    "extensions files firmware graphics home hwcaps icd include input install kcache latest layer "
    "layers lib libexec libs local localdomain localhost media mnt modules nfs nobody nogroup "
    "nonexistent opt org packages pkgs plugdev plugins proc program programdata programs release "
    "render roaming run runtime sbin scratch sdk service share shared shm site software src srv "
    "staff store sys sysroot system targets temp tempfile test tmp tools tty uncached users usr "
    "var vendor vendors video wheel work workspace "
    "after baseline before json new old report saved txt",
    /* Messages. */
    "abort aborted access account address all allocate already an and any api are as at bad basic "
    "be because been bo bounds buffer bus busy but by call called can cannot card ce ch channel "
    "class client cluster code comm command completed container context copy core could cpu "
    "crashed create created ctx denied detected device devices did died directory disabled does "
    "due dumped during ecode emitted empty enabled engine err error esr evict evicted exception "
    "execution exist exit exited expired fail failed failure fallen fatal fault faulted fifo "
    "firmware floating for found freed from gfxhub gpc gpu gpus group guilty hang hard has have "
    "http https hub hung id idle illegal image in info information innocent instruction intr "
    "invalid ip is it its job kernel killed level library line load loader lockup log login lost "
    "machine main map mapping may memory method mismatch missing mmhub mmu mode module must name "
    "no node none not null number of off offending offset on one only open or out package page "
    "pasid pci pending permission pid platform point pool power prefetch process protection proxy "
    "pstate queue range read recover recovered recovery remote request required reset resetting "
    "restore retry ring sched scheduler sdma segfault segmentation seq server set shader shell "
    "should signal signaled size slot sm soft sp space src starting status stopped such task "
    "terminated than that the this thread timed timedout timeout to translation trap trapped type "
    "unable unhandled unknown unmap use version virt virtual vm vmid warp was wedged when which "
    "will with worker write"};

size_t run_length(const char *at, bool (*belongs)(char))
{
    size_t length = 0;
    while (belongs(at[length]))
        length++;
    return length;
}

bool comes_after(const char *text, const char *at, const char *before)
{
    return (size_t)(at - text) >= strlen(before) &&
           starts_ignoring_case(at - strlen(before), before);
}

static const char *lower_case(char word[LONGEST_WORD], const char *at, size_t length)
{
    length = length < LONGEST_WORD ? length : 0;
    for (size_t i = 0; i < length; i++)
        word[i] = (char)tolower((unsigned char)at[i]);
    word[length] = '\0';
    return word;
}

bool is_among(const char *words, const char *at, size_t length)
{
    char word[LONGEST_WORD];
    return has_word(words, lower_case(word, at, length));
}

void learn_words(struct text *words, const char *text)
{
    char word[LONGEST_WORD];
    while (*text && words->length < MOST_LEARNT_BYTES) {
        size_t length = run_length(text, is_in_word);
        if (length && !has_word(text_string(words), lower_case(word, text, length)))
            text_addf(words, "%s ", word);
        text += length ? length : 1;
    }
}

bool is_public_word(const struct redaction *redaction, const char *at, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(vocabulary); i++)
        if (is_among(vocabulary[i], at, length))
            return true;
    return length == 1 || is_among(text_string(&redaction->makers_words), at, length);
}

/* A short number may follow a public word, as in "lib64". */
static bool is_known_word(const struct redaction *redaction, const char *at, size_t length)
{
    size_t letters = run_length(at, is_letter);
    size_t digits = run_length(at + letters, is_digit);
    return is_among(text_string(&redaction->products_words), at, length) ||
           is_public_word(redaction, at, length) ||
           (letters + digits >= length && digits <= LONGEST_NUMBER &&
            (!letters || is_public_word(redaction, at, letters)));
}

bool has_only_known_words(const struct redaction *redaction, const char *at, size_t length)
{
    for (const char *end = at + length; at < end; at += length ? length : 1) {
        length = run_length(at, is_in_word);
        if (length && !is_known_word(redaction, at, length))
            return false;
    }
    return true;
}

const char *known_ending(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && is_among("bin c cc cl conf cpp exe fw h hpp html ini json ko ll log md o py rs "
                           "scope service sh sys txt xml",
                           dot + 1, strlen(dot + 1))
               ? dot
               : "";
}

bool is_driver_file(const char *name)
{
    static const char *const patterns[] = {"*.so",    "*.so+0x*", "*.so.[0-9]*", "*.[Dd][Ll][Ll]",
                                           "*.dylib", "*.icd",    "*.icd.*",     "*.ICD",
                                           "*.lay",   "*.bc",     "*.lay.*",     "lib*.a"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (matches_pattern(patterns[i], name))
            return !strpbrk(name, " \t\n@=:/\\");
    return false;
}
