/* Ties this process's handles to what earlier workers have reported. */
#include "session.h"

#include <stdlib.h>
#include <string.h>

static const size_t another = SIZE_MAX;

struct pairing {
    struct caller *caller;
    bool fatal[PROP_COUNT]; /* rows that have killed a worker, and are not asked again here */
};

static struct pairing pairing_for(struct caller *caller)
{
    struct pairing pairing = {.caller = caller};
    EACH(failure, caller->session->report->failures)
        if (failure->kind != FAILURE_ERROR && failure->place.item < PROP_COUNT)
            pairing.fatal[failure->place.item] = true;
    return pairing;
}

static bool tells_apart(const struct pairing *pairing, const struct object *object, enum prop_id id)
{
    /* For its LUID, NVIDIA gives stale memory. */
    return value_of(object, id) && prop_is_query(id) && !pairing->fatal[id] &&
           !props[id].valid_if && !(props[id].flags & (PROP_COSTLY | PROP_VOLATILE));
}

static size_t known_rows(const struct pairing *pairing, const struct object *object)
{
    size_t count = 0;
    EACH_PROP_OF(id, object->scope)
        count += tells_apart(pairing, object, id);
    return count;
}

static bool same_text(struct arena *arena, const char *known, const char *fresh)
{
    return strcmp(known, valid_utf8(arena, fresh, strlen(fresh))) == 0;
}

static bool same_answer(struct arena *arena, const struct answer *known, struct answer fresh)
{
    bool same = fresh.count == known->count && fresh.text_count == known->text_count;
    for (size_t i = 0; same && i < known->count; i++)
        same = known->numbers[i] == fresh.numbers[i];
    for (size_t i = 0; same && i < known->text_count; i++)
        same = same_text(arena, known->texts[i], fresh.texts[i]);
    return same;
}

/* Other rows may drift between two loads, as PoCL's memory size does. */
static bool is_identity(enum prop_id id)
{
    return id == P_CL_PLATFORM_NAME || id == P_CL_DEVICE_NAME || id == P_CL_DEVICE_TYPE ||
           id == P_CL_DEVICE_VENDOR_ID || id == P_CL_DEVICE_UUID_KHR ||
           id == P_CL_DEVICE_PCI_BUS_ID_NV || props[id].format == FORMAT_PCI;
}

/* In how many rows the handle differs from the object, or `another` from `limit` on. */
static size_t differences(const struct pairing *pairing, const struct object *object, void *handle,
                          size_t limit)
{
    struct caller *caller = pairing->caller;
    bool is_device = object->scope == SCOPE_DEVICE;
    if (!is_device && caller->session->bypassing)
        caller->api = functions_of(caller->session, handle);
    size_t count = 0;
    EACH_PROP_OF(id, object->scope) {
        if (count >= limit || !tells_apart(pairing, object, id))
            continue;
        struct answer fresh =
            query(caller, is_device ? device_getter(handle) : platform_getter(handle), &props[id]);
        if (!same_answer(&caller->scratch, answer_of(object, id), fresh))
            count = is_identity(id) && fresh.state == ANSWER_VALUE ? another : count + 1;
    }
    arena_free(&caller->scratch);
    return count < limit ? count : another;
}

/* The index of the most alike of the handles that are not NULL, or `another`. The search starts at
 * `usual`, and so costs little when nothing has moved. */
static size_t most_alike(const struct pairing *pairing, const struct object *object,
                         handle_list handles, size_t usual)
{
    size_t best = another;
    size_t fewest = another;
    for (size_t step = 0; step < handles.count && fewest; step++) {
        size_t index = (usual + step) % handles.count;
        size_t count = handles.items[index]
                           ? differences(pairing, object, handles.items[index], fewest)
                           : another;
        if (count < fewest) {
            fewest = count;
            best = index;
        }
    }
    return best;
}

struct entry {
    const struct object *object;
    size_t index;
    size_t known;
};

static int best_known_first(const void *left, const void *right)
{
    const struct entry *a = left;
    const struct entry *b = right;
    if (a->known != b->known)
        return a->known > b->known ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

cl_device_id *pair_devices(struct session *session, struct caller *caller,
                           const device_list *devices, cl_device_id *handles)
{
    struct pairing pairing = pairing_for(caller);
    size_t count = devices->count;
    if (count < 2 || !session->is_resuming)
        return handles;
    struct entry *entries = arena_array(&session->arena, count, sizeof *entries);
    for (size_t i = 0; i < count; i++) {
        const struct object *object = &devices->items[i].object;
        entries[i] = (struct entry){object, i, known_rows(&pairing, object)};
    }
    /* A device of which little is known fits many handles, and must not take another's only one. */
    qsort(entries, count, sizeof *entries, best_known_first);
    cl_device_id *paired = arena_array(&session->arena, count, sizeof(void *));
    for (const struct entry *entry = entries; entry < entries + count; entry++) {
        size_t found = most_alike(&pairing, entry->object, (handle_list){(void **)handles, count},
                                  entry->index);
        if (found != another) {
            paired[entry->index] = handles[found];
            handles[found] = NULL;
        }
    }
    return paired;
}

static void keep_handle(struct session *session, const struct platform *platform, void *handle)
{
    session->handles[platform->number] =
        (struct handles){.present = true, .platform = handle, .api = functions_of(session, handle)};
}

static void meet_platform(struct session *session, struct caller *caller,
                          const struct platform *platform, void *handle)
{
    const char *library = library_of(&caller->scratch, handle);
    if (library)
        emit(session, caller, text_answer(&caller->scratch, library));
    if (is_icd_2(handle))
        emit_at(session, place_of(platform, NULL, P_IS_ICD_2),
                number_answer(&caller->scratch, true));
    keep_handle(session, platform, handle);
}

static void find_platform(struct session *session, const struct pairing *pairing,
                          const struct platform *platform, handle_list handles,
                          const char *const *libraries)
{
    const char *known = text_of(&platform->object, P_LIBRARY, "");
    handle_list alike = {must_have(calloc(handles.count + 1, sizeof(void *))), handles.count};
    size_t candidates = 0;
    size_t found = another;
    for (size_t i = 0; i < handles.count; i++) {
        if (handles.items[i] && strcmp(libraries[i], known) == 0) {
            alike.items[i] = handles.items[i];
            found = i;
            candidates++;
        }
    }
    if (candidates > 1)
        found = most_alike(pairing, &platform->object, alike, (size_t)platform->source_index);
    free(alike.items);
    if (found != another) {
        keep_handle(session, platform, handles.items[found]);
        handles.items[found] = NULL;
    }
}

void pair_platforms(struct session *session, struct caller *caller, handle_list handles)
{
    struct pairing pairing = pairing_for(caller);
    const char **libraries = arena_array(&session->arena, handles.count, sizeof *libraries);
    for (size_t i = 0; session->is_resuming && i < handles.count; i++) {
        const char *library = library_of(&session->arena, handles.items[i]);
        libraries[i] = library ? valid_utf8(&session->arena, library, strlen(library)) : "";
    }
    /* First those that have been met; the rest then get what is left, in order. */
    for (int pass = 0; pass < 2; pass++) {
        size_t next = 0;
        EACH(platform, session->report->platforms) {
            const struct answer *library = answer_of(&platform->object, P_LIBRARY);
            bool was_met =
                library->state != ANSWER_NOT_ASKED || known_rows(&pairing, &platform->object);
            if (platform->source != session->collection->source || answer_failed(library) ||
                session->handles[platform->number].present || was_met == pass)
                continue;
            caller_begin(caller, place_of(platform, NULL, P_LIBRARY));
            while (next < handles.count && !handles.items[next])
                next++;
            if (platform->is_null)
                session->handles[platform->number].present = !platform->abandoned;
            else if (was_met && !platform->abandoned)
                find_platform(session, &pairing, platform, handles, libraries);
            else if (!was_met && next < handles.count)
                meet_platform(session, caller, platform, handles.items[next++]);
        }
    }
}
