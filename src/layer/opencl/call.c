/* What is noted around every call. The common path takes no lock and makes no system call, and
 * threads write to cache lines of their own. */
#include "layer.h"

#include <time.h>

/* A thread keeps its slot, as taking one for each call would cost more than all the rest. With none
 * free, it takes one that is idle, whose thread has most likely ended. */
__attribute__((noinline)) static struct recorded_call *take_slot(struct recorded_process *process)
{
    for (unsigned tried = 0; tried < 2 * MOST_CALLS_AT_ONCE; tried++) {
        this_thread.slot = (this_thread.slot + 1) % MOST_CALLS_AT_ONCE;
        struct recorded_call *slot = &process->calls[this_thread.slot];
        uintptr_t owner = tried < MOST_CALLS_AT_ONCE ? 0 : slot->owner;
        if (slot->owner == (uintptr_t)&this_thread ||
            (!slot->function &&
             atomic_compare_exchange_strong(&slot->owner, &owner, (uintptr_t)&this_thread)))
            return slot;
    }
    process->is_cut = true;
    return NULL;
}

/* The calls that come by the million are not timed, as on some boards the clock is a system call.
 */
static bool may_take_long(enum function_id function)
{
    static const bool never[FUNCTION_COUNT] = {
        [F_clSetKernelArg] = true,  [F_clSetKernelArgSVMPointer] = true, [F_clRetainEvent] = true,
        [F_clReleaseEvent] = true,  [F_clRetainMemObject] = true,        [F_clRetainKernel] = true,
        [F_clRetainContext] = true, [F_clRetainCommandQueue] = true,     [F_clRetainDevice] = true,
        [F_clReleaseDevice] = true};
    return functions[function].result == RESULT_QUERY
               ? function == F_clGetPlatformIDs || function == F_clGetDeviceIDs
               : !never[function];
}

void *begin_call(struct call *call, enum function_id function, const uint64_t *arguments)
{
    struct library *library = this_thread.library;
    *call = (struct call){function, arguments, library, .is_inner = this_thread.is_in_call};
    if (call->is_inner)
        return library->functions[function];
    this_thread.is_in_call = true;
    struct recorded_process *process = atomic_load_explicit(&layer.process, memory_order_acquire);
    call->process = process = process || !layer.records ? process : this_process(library);
    struct recorded_call *slot = process ? &process->calls[this_thread.slot] : NULL;
    if (slot && atomic_load_explicit(&slot->owner, memory_order_relaxed) != (uintptr_t)&this_thread)
        slot = take_slot(process);
    if (slot) {
        unsigned device_at = functions[function].device_at;
        atomic_store_explicit(&slot->function, function, memory_order_relaxed);
        slot->device = device_at ? arguments[device_at - 1] : 0;
        slot->count++;
        slot->began = may_take_long(function) ? (uint32_t)time(NULL) : 0;
    }
    call->slot = slot;
    void *choosing = layer.chooses ? choosing_function(function) : NULL;
    return choosing ? choosing : library->functions[function];
}

void end_call(struct call *call, intptr_t result)
{
    if (call->is_inner)
        return;
    /* After a fork in a callback, the slot is the parent's. */
    if (call->process && call->process == layer.process) {
        note_result(call, result);
        if (call->slot)
            atomic_store_explicit(&call->slot->function, NO_FUNCTION, memory_order_release);
    }
    this_thread.is_in_call = false;
}
