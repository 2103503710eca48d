/* What ends a process on any system, as a saved report may come from another. */
#include "clinfo/text.h"

static const char *exception_text(uint32_t code)
{
    static const struct {
        uint32_t code;
        const char *text;
    } names[] = {{0x40000015, "Aborted"},
                 {0x80000003, "Breakpoint"},
                 {0xC0000005, "Access violation"},
                 {0xC0000006, "A page could not be read"},
                 {0xC0000017, "Out of memory"},
                 {0xC000001D, "Illegal instruction"},
                 {0xC000007B, "A DLL is damaged, or of another width"},
                 {0xC0000094, "Division by zero"},
                 {0xC00000FD, "Stack overflow"},
                 {0xC0000135, "A DLL was not found"},
                 {0xC0000139, "A DLL lacks a function"},
                 {0xC000013A, "Interrupted"},
                 {0xC0000142, "A DLL failed to start"},
                 {0xC0000374, "Heap corruption"},
                 {0xC0000409, "Aborted, or a stack buffer overrun"},
                 {0xC06D007E, "A delay-loaded DLL was not found"},
                 {0xE06D7363, "Uncaught C++ exception"}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].code == code)
            return names[i].text;
    return "Unknown exception";
}

const char *signal_text(struct arena *arena, int code)
{
#if defined(__APPLE__) || defined(__FreeBSD__)
    enum { BUS_ERROR = 10, BAD_SYSTEM_CALL = 12 };
#else
    enum { BUS_ERROR = 7, BAD_SYSTEM_CALL = 31 };
#endif
    static const char *const names[] = {[1] = "Hangup",
                                        [2] = "Interrupt",
                                        [3] = "Quit",
                                        [4] = "Illegal instruction",
                                        [5] = "Trace/breakpoint trap",
                                        [6] = "Aborted",
                                        [8] = "Floating point exception",
                                        [9] = "Killed",
                                        [11] = "Segmentation fault",
                                        [13] = "Broken pipe",
                                        [14] = "Alarm clock",
                                        [15] = "Terminated",
                                        [24] = "CPU time limit exceeded",
                                        [25] = "File size limit exceeded",
                                        [BUS_ERROR] = "Bus error",
                                        [BAD_SYSTEM_CALL] = "Bad system call"};
    if (code < 0 || code > UINT8_MAX)
        return exception_text((uint32_t)code);
    return (size_t)code < COUNT_OF(names) && names[code] ? names[code]
                                                         : arena_printf(arena, "signal %d", code);
}
