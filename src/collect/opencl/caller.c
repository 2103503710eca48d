/* Threads that call the drivers: noting each call, passing answers on, and overlapping jobs. */
#include "session.h"

#include <string.h>

enum { BUFFER_SIZE = MAX_ANSWER_BYTES + 256 };

struct caller caller_open(struct session *session, size_t slot)
{
    /* Apart from the heap, so that a driver which writes past an answer damages nothing. */
    return (struct caller){.session = session,
                           .api = &session->api,
                           .slot = &session->sink->slots[slot],
                           .buffer = guarded_memory(BUFFER_SIZE)};
}

void caller_close(struct caller *caller)
{
    caller->slot->active = false;
    guarded_memory_free(caller->buffer, BUFFER_SIZE);
    arena_free(&caller->scratch);
}

void caller_begin(struct caller *caller, struct place place)
{
    caller->slot->place = place;
    caller->detail = NULL;
    const struct session *session = caller->session;
    if (session->bypassing && place.platform != NOWHERE && session->handles[place.platform].api)
        caller->api = session->handles[place.platform].api;
}

void caller_enter(struct caller *caller, const char *call)
{
    struct call_slot *slot = caller->slot;
    if (call != slot->call)
        memcpy(slot->call, call, strnlen(call, CALL_NAME_SIZE - 1) + 1);
    atomic_store_explicit(&slot->active, true, memory_order_relaxed);
    atomic_store_explicit(&slot->serial, slot->serial + 1, memory_order_release);
}

void emit_at(struct session *session, struct place place, struct answer answer)
{
    lock_take(session->sink_lock);
    session->sink->answer(session->sink->context, place, &answer);
    lock_release(session->sink_lock);
}

void emit(struct session *session, struct caller *caller, struct answer answer)
{
    emit_at(session, caller->slot->place, answer);
}

void emit_failure(struct session *session, struct caller *caller, struct answer answer)
{
    struct failure failure = {.kind =
                                  answer.state == ANSWER_ERROR ? FAILURE_ERROR : FAILURE_MALFORMED,
                              .code = answer.error,
                              .place = caller->slot->place,
                              .call = caller->slot->call,
                              .detail = caller->detail};
    if (answer.state != ANSWER_ERROR && answer.state != ANSWER_MALFORMED)
        return;
    /* Nobody promised an unadvertised query, and what a NULL platform does is each loader's choice.
     */
    int platform = failure.place.platform;
    if (failure.place.forced ||
        (platform != NOWHERE && session->report->platforms.items[platform].is_null))
        return;
    lock_take(session->sink_lock);
    session->sink->failure(session->sink->context, &failure);
    lock_release(session->sink_lock);
}

struct answer text_answer(struct arena *arena, const char *text)
{
    const char **stored = arena_array(arena, 1, sizeof *stored);
    *stored = text;
    return (struct answer){.state = ANSWER_VALUE, .texts = stored, .text_count = 1};
}

struct answer error_answer(cl_int error)
{
    return (struct answer){.state = ANSWER_ERROR, .error = error};
}

struct answer malformed_answer(struct caller *caller, const char *why)
{
    caller->detail = why;
    return (struct answer){.state = ANSWER_MALFORMED};
}

struct pool {
    struct session *session;
    const struct queried *items;
    size_t count;
    void (*job)(struct session *, struct caller *, const struct queried *);
    atomic_size_t next_item;
    atomic_size_t next_slot;
};

static void take_jobs(struct pool *pool, struct caller *caller)
{
    for (size_t index; (index = atomic_fetch_add(&pool->next_item, 1)) < pool->count;)
        pool->job(pool->session, caller, &pool->items[index]);
    caller->slot->active = false;
}

static void helper_thread(void *context)
{
    struct pool *pool = context;
    struct caller caller = caller_open(pool->session, atomic_fetch_add(&pool->next_slot, 1));
    take_jobs(pool, &caller);
    caller_close(&caller);
}

void run_overlapped(struct session *session, struct caller *caller, const struct queried *items,
                    size_t count,
                    void (*job)(struct session *, struct caller *, const struct queried *))
{
    struct pool pool = {
        .session = session, .items = items, .count = count, .job = job, .next_slot = 1};
    struct thread *helpers[CALL_SLOTS - 1];
    size_t started = 0;
    caller->slot->active = false;
    while (!session->collection->serial && started < COUNT_OF(helpers) && started + 1 < count &&
           pool.next_item < count &&
           (helpers[started] = thread_start(&session->arena, helper_thread, &pool)))
        started++;
    take_jobs(&pool, caller);
    while (started)
        thread_join(helpers[--started]);
}
