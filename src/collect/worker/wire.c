/* Frames from a worker: a header, 64-bit numbers, then texts that each end in NUL. Both ends are
 * one program on one machine, so the layout is native. */
#include "clinfo/worker.h"

#include <string.h>

enum {
    FRAME_ANSWER = 0xA5,
    FRAME_FAILURE = 0xF5,
    FRAME_REGISTRATION = 0xC5,
    FAILURE_TEXTS = 3,
    MOST_FAILURES = 4 * MAX_DEVICES
};
/* Decoding can turn a byte into a number, and a pointer into a string. */
enum { LARGEST_FRAME = 8 * MAX_ANSWER_BYTES, LARGEST_STREAM = 256 << 20 };

struct frame {
    uint32_t payload_size;
    uint32_t number_count;
    uint32_t text_count;
    int32_t code;
    struct place place;
    uint16_t kind;
    uint16_t state;
};

static void add_frame(struct text *out, struct frame frame, const uint64_t *numbers,
                      const char *const *texts)
{
    frame.payload_size = (uint32_t)(frame.number_count * sizeof *numbers);
    for (size_t i = 0; i < frame.text_count; i++)
        frame.payload_size += (uint32_t)strlen(texts[i]) + 1;
    text_add_n(out, &frame, sizeof frame);
    text_add_n(out, numbers, frame.number_count * sizeof *numbers);
    for (size_t i = 0; i < frame.text_count; i++)
        text_add_n(out, texts[i], strlen(texts[i]) + 1);
}

void wire_add_answer(struct text *out, struct place place, const struct answer *answer)
{
    add_frame(out,
              (struct frame){.kind = FRAME_ANSWER,
                             .state = answer->state,
                             .code = answer->error,
                             .place = place,
                             .number_count = answer->count,
                             .text_count = answer->text_count},
              answer->numbers, answer->texts);
}

void wire_add_failure(struct text *out, const struct failure *failure)
{
    const char *texts[FAILURE_TEXTS] = {failure->call, failure->library ? failure->library : "",
                                        failure->detail ? failure->detail : ""};
    add_frame(out,
              (struct frame){.kind = FRAME_FAILURE,
                             .state = (uint16_t)failure->kind,
                             .code = failure->code,
                             .place = failure->place,
                             .text_count = FAILURE_TEXTS},
              NULL, texts);
}

void wire_add_registration(struct text *out, const struct platform *platform, const char *name)
{
    add_frame(out,
              (struct frame){.kind = FRAME_REGISTRATION,
                             .place = place_of(platform, NULL, P_LIBRARY),
                             .text_count = 1},
              NULL, &name);
}

static bool read_payload(struct arena *arena, const struct frame *frame, const char *bytes,
                         struct answer *answer)
{
    const char *end = bytes + frame->payload_size;
    if (frame->number_count * UINT64_C(8) + frame->text_count > frame->payload_size)
        return false;
    size_t numbers_size = frame->number_count * sizeof(uint64_t);
    if (numbers_size)
        answer->numbers =
            memcpy(arena_array(arena, frame->number_count, sizeof(uint64_t)), bytes, numbers_size);
    bytes += numbers_size;
    const char **texts =
        frame->text_count ? arena_array(arena, frame->text_count, sizeof *texts) : NULL;
    for (size_t i = 0; i < frame->text_count; i++) {
        const char *nul = memchr(bytes, '\0', (size_t)(end - bytes));
        if (!nul)
            return false;
        texts[i] = valid_utf8(arena, bytes, (size_t)(nul - bytes));
        bytes = nul + 1;
    }
    answer->texts = texts;
    answer->count = frame->number_count;
    answer->text_count = frame->text_count;
    return bytes == end;
}

static bool store_failure(struct report *report, const struct frame *frame,
                          const struct answer *payload)
{
    /* Only the supervisor can know of a death. */
    if (frame->state > FAILURE_MALFORMED || payload->text_count != FAILURE_TEXTS ||
        !report_answer_at(report, frame->place) || report->failures.count >= MOST_FAILURES)
        return false;
    LIST_ADD(report->arena, report->failures,
             (struct failure){.kind = frame->state,
                              .code = frame->code,
                              .place = frame->place,
                              .call = payload->texts[0],
                              .library = *payload->texts[1] ? payload->texts[1] : NULL,
                              .detail = *payload->texts[2] ? payload->texts[2] : NULL});
    return true;
}

static bool store_registration(struct report *report, const struct frame *frame,
                               const struct answer *payload)
{
    if (payload->text_count != 1 || (size_t)frame->place.platform >= report->platforms.count)
        return false;
    report->platforms.items[frame->place.platform].registered_as = payload->texts[0];
    return true;
}

static bool frame_holds(const struct frame *frame, const char *payload, const struct answer *answer)
{
    size_t at = answer->count * sizeof *answer->numbers;
    if (frame->state != answer->state || frame->code != answer->error ||
        frame->place.forced != answer->forced || frame->number_count != answer->count ||
        frame->text_count != answer->text_count || at > frame->payload_size ||
        (at && memcmp(payload, answer->numbers, at) != 0))
        return false;
    for (size_t i = 0; i < answer->text_count; i++) {
        size_t size = strlen(answer->texts[i]) + 1;
        if (size > frame->payload_size - at || memcmp(payload + at, answer->texts[i], size) != 0)
            return false;
        at += size;
    }
    return at == frame->payload_size;
}

/* Neighbouring devices are mostly of one model, and to keep an answer once for them all saves most
 * of a large report's memory and time. Not a probe's, which recovery may take back. */
static bool share_answer(struct report *report, const struct frame *frame, const char *payload)
{
    struct place place = frame->place;
    if (frame->kind != FRAME_ANSWER || place.item >= PROP_COUNT || place.offline ||
        prop_scope(place.item) != SCOPE_DEVICE || (props[place.item].flags & PROP_COSTLY) ||
        (size_t)place.platform >= report->platforms.count)
        return false;
    const device_list *devices = &report->platforms.items[place.platform].online;
    if (!place.device || (size_t)place.device >= devices->count)
        return false;
    size_t row = place.item - scope_start(SCOPE_DEVICE);
    struct answer *before = devices->items[place.device - 1].object.answers[row];
    struct answer **own = &devices->items[place.device].object.answers[row];
    if (*own || !before || before->state < ANSWER_VALUE || !frame_holds(frame, payload, before))
        return false;
    *own = before;
    return true;
}

static bool store_frame(struct wire_reader *reader, const struct frame *frame, const char *payload)
{
    if (share_answer(reader->report, frame, payload))
        return true;
    struct answer answer = {.state = (uint8_t)frame->state, .error = frame->code};
    if (!read_payload(reader->report->arena, frame, payload, &answer))
        return false;
    if (frame->kind == FRAME_FAILURE)
        return store_failure(reader->report, frame, &answer);
    if (frame->kind == FRAME_REGISTRATION)
        return store_registration(reader->report, frame, &answer);
    if (frame->state < ANSWER_VALUE || frame->state > ANSWER_MALFORMED ||
        !report_store(reader->report, frame->place, &answer))
        return false;
    if (frame->place.item >= PROP_COUNT)
        reader->last_result = frame->place;
    return true;
}

/* Stores the whole frames at the start of the bytes, and returns their size. */
static size_t store_frames(struct wire_reader *reader, const char *bytes, size_t size)
{
    struct frame frame;
    size_t used = 0;
    while (!reader->garbled && size - used >= sizeof frame) {
        memcpy(&frame, bytes + used, sizeof frame);
        reader->garbled = (frame.kind != FRAME_ANSWER && frame.kind != FRAME_FAILURE &&
                           frame.kind != FRAME_REGISTRATION) ||
                          frame.payload_size > LARGEST_FRAME;
        if (reader->garbled || frame.payload_size > size - used - sizeof frame)
            break;
        reader->garbled = !store_frame(reader, &frame, bytes + used + sizeof frame);
        used += sizeof frame + frame.payload_size;
    }
    return used;
}

void wire_feed(struct wire_reader *reader, const char *bytes, size_t size)
{
    struct text *pending = &reader->pending;
    reader->total += size;
    reader->garbled |= reader->total > LARGEST_STREAM;
    size_t used = pending->length ? 0 : store_frames(reader, bytes, size);
    if (reader->garbled || used == size)
        return;
    text_add_n(pending, bytes + used, size - used);
    used = store_frames(reader, pending->data, pending->length);
    if (used)
        memmove(pending->data, pending->data + used, pending->length - used);
    text_truncate(pending, pending->length - used);
}
