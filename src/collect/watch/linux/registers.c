/* PTRACE_GET_SYSCALL_INFO would replace the layouts here, but came only with Linux 5.3. The
 * numbers are spelled out because a 64-bit build also follows 32-bit programs. */
#include "registers.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/uio.h>

enum numbering { X86_64, I386, ARM, GENERIC, NUMBERING_COUNT };
enum { NONE = -1, MOST_REGISTERS = 64 };

static const struct {
    enum call_shape shape;
    bool takes_directory;
    int numbers[NUMBERING_COUNT];
} calls[] = {
    {CALL_OPEN, false, {2, 5, 5, NONE}},         /* open */
    {CALL_OPEN, true, {257, 295, 322, 56}},      /* openat */
    {CALL_OPEN_HOW, true, {437, 437, 437, 437}}, /* openat2 */
    {CALL_CREATE, false, {85, 8, 8, NONE}},      /* creat */
    {CALL_CREATE, false, {83, 39, 39, NONE}},    /* mkdir */
    {CALL_CREATE, true, {258, 296, 323, 34}},    /* mkdirat */
    {CALL_LOOK, false, {4, 195, 195, NONE}},     /* stat, stat64 */
    {CALL_LOOK, false, {6, 196, 196, NONE}},     /* lstat, lstat64 */
    {CALL_LOOK, true, {262, 300, 327, 79}},      /* fstatat */
    {CALL_LOOK, true, {332, 383, 397, 291}},     /* statx */
    {CALL_LOOK, false, {21, 33, 33, NONE}},      /* access */
    {CALL_LOOK, true, {269, 307, 334, 48}},      /* faccessat */
    {CALL_LOOK, true, {439, 439, 439, 439}},     /* faccessat2 */
    {CALL_EXECUTE, false, {59, 11, 11, 221}},    /* execve */
    {CALL_EXECUTE, true, {322, 358, 387, 281}},  /* execveat */
    {CALL_CONTROL, false, {16, 54, 54, 29}},     /* ioctl */
    {CALL_MAP, false, {9, 192, 192, 222}},       /* mmap, mmap2 */
};

/* Places in NT_PRSTATUS, whose size tells a 32-bit task from a 64-bit one. */
static const struct layout {
    size_t size;
    bool is_wide;
    enum numbering numbering;
    int number;
    int result;
    int arguments[5];
} layouts[] = {
#if defined __x86_64__ || defined __i386__
    {216, true, X86_64, 15, 10, {14, 13, 12, 7, 9}},
    {68, false, I386, 11, 6, {0, 1, 2, 3, 4}},
#elif defined __aarch64__ || defined __arm__
    {272, true, GENERIC, 8, 0, {0, 1, 2, 3, 4}},
    {72, false, ARM, 7, 0, {0, 1, 2, 3, 4}},
#endif
    {0},
};

union registers {
    uint64_t wide[MOST_REGISTERS];
    uint32_t narrow[MOST_REGISTERS];
};

bool knows_this_processor(void)
{
    return layouts[0].size;
}

static uint64_t word_at(const union registers *registers, const struct layout *layout, int place)
{
    return layout->is_wide ? registers->wide[place] : registers->narrow[place];
}

static struct system_call decode(const union registers *registers, const struct layout *layout)
{
    uint64_t result = word_at(registers, layout, layout->result);
    struct system_call call = {.directory = AT_FDCWD,
                               .result = layout->is_wide ? (int64_t)result : (int32_t)result};
    int number = (int)word_at(registers, layout, layout->number);
    for (size_t i = 0; i < COUNT_OF(calls) && number != NONE; i++) {
        if (calls[i].numbers[layout->numbering] != number)
            continue;
        size_t skipped = calls[i].takes_directory;
        call.shape = calls[i].shape;
        if (skipped)
            call.directory = (int)word_at(registers, layout, layout->arguments[0]);
        for (size_t at = skipped; at < COUNT_OF(call.arguments); at++)
            call.arguments[at - skipped] = word_at(registers, layout, layout->arguments[at]);
    }
    return call;
}

/* NULL if they cannot be read. */
static const struct layout *read_registers(pid_t task, union registers *registers)
{
    struct iovec room = {registers, sizeof *registers};
    if (ptrace(PTRACE_GETREGSET, task, (long)NT_PRSTATUS, &room) == 0)
        for (const struct layout *layout = layouts; layout->size; layout++)
            if (layout->size == room.iov_len)
                return layout;
    return NULL;
}

struct system_call read_system_call(pid_t task)
{
    union registers registers = {0};
    const struct layout *layout = read_registers(task, &registers);
    return layout ? decode(&registers, layout) : (struct system_call){0};
}

bool fail_system_call(pid_t task, int error)
{
    union registers registers = {0};
    const struct layout *layout = read_registers(task, &registers);
    if (!layout)
        return false;
    if (layout->is_wide)
        registers.wide[layout->result] = (uint64_t)-error;
    else
        registers.narrow[layout->result] = (uint32_t)-error;
    struct iovec filled = {&registers, layout->size};
    return ptrace(PTRACE_SETREGSET, task, (long)NT_PRSTATUS, &filled) == 0;
}

bool read_task_string(pid_t task, uint64_t address, char *out, size_t size)
{
    /* Aligned words, as the string may end at the end of a mapping. */
    size_t skipped = address % sizeof(long);
    for (size_t done = 0; done < size; skipped = 0) {
        errno = 0;
        long word = ptrace(PTRACE_PEEKDATA, task, (unsigned long)(address + done - skipped), 0L);
        if (errno)
            return false;
        size_t part = sizeof word - skipped < size - done ? sizeof word - skipped : size - done;
        memcpy(out + done, (char *)&word + skipped, part);
        if (memchr(out + done, 0, part))
            return true;
        done += part;
    }
    return false;
}
