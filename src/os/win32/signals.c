/* Ctrl-C, and the names of the exceptions that end a process. */
#include "wide.h"

#include <stdatomic.h>

/* A console's handler takes no context, so these are the program's only mutable globals. */
static atomic_bool holding, interrupted;

struct held_signals {
    bool was_holding;
};

static BOOL WINAPI note_interruption(DWORD event)
{
    (void)event;
    interrupted = true;
    return holding;
}

struct held_signals *hold_signals(struct arena *arena)
{
    struct held_signals *held = arena_array(arena, 1, sizeof *held);
    held->was_holding = atomic_exchange(&holding, true);
    SetConsoleCtrlHandler(note_interruption, TRUE);
    return held;
}

bool signal_is_pending(void)
{
    return interrupted;
}

void release_signals(struct held_signals *held)
{
    SetConsoleCtrlHandler(note_interruption, FALSE);
    holding = held->was_holding;
    if (interrupted && !holding)
        ExitProcess(STATUS_CONTROL_C_EXIT);
}
