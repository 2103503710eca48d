/* Asks one query, trusting neither the size that the driver states nor what it writes. */
#include "session.h"

#include <string.h>

enum { CANARY_SIZE = 16, CANARY = 0xC5 };
static const size_t untouched = SIZE_MAX;

static cl_int get_platform_info(const struct opencl *api, void *const *handles, cl_uint id,
                                size_t size, void *value, size_t *size_out)
{
    return api->clGetPlatformInfo(handles[0], id, size, value, size_out);
}

static cl_int get_device_info(const struct opencl *api, void *const *handles, cl_uint id,
                              size_t size, void *value, size_t *size_out)
{
    return api->clGetDeviceInfo(handles[0], id, size, value, size_out);
}

struct getter platform_getter(cl_platform_id platform)
{
    return (struct getter){"clGetPlatformInfo", get_platform_info, {platform}};
}

struct getter device_getter(cl_device_id device)
{
    return (struct getter){"clGetDeviceInfo", get_device_info, {device}};
}

struct reply {
    cl_int error;
    size_t size; /* as the driver states it, or `untouched` */
    bool overran;
};

static struct reply ask_size(struct caller *caller, const struct getter *getter, cl_uint id)
{
    struct reply reply = {.size = untouched};
    caller_enter(caller, getter->name);
    reply.error = getter->get(caller->api, getter->handles, id, 0, NULL, &reply.size);
    return reply;
}

/* `slack` bytes past `size` are the driver's too, without its being told. */
static struct reply ask_value(struct caller *caller, const struct getter *getter, cl_uint id,
                              size_t size, size_t slack, int filler)
{
    struct reply reply = {.size = untouched};
    unsigned char *canary = caller->buffer + size + slack;
    memset(caller->buffer, filler, size + slack);
    memset(canary, CANARY, CANARY_SIZE);
    caller_enter(caller, getter->name);
    reply.error = getter->get(caller->api, getter->handles, id, size, caller->buffer, &reply.size);
    for (size_t i = 0; i < CANARY_SIZE; i++)
        reply.overran |= canary[i] != CANARY;
    return reply;
}

static struct answer wrong_size(struct caller *caller, size_t size, size_t expected)
{
    return malformed_answer(
        caller,
        arena_printf(&caller->scratch, "it has %zu bytes, where the type has %zu", size, expected));
}

static struct answer overrun(struct caller *caller)
{
    return malformed_answer(caller, "the driver wrote past the end of the buffer");
}

static bool is_filled_with(const unsigned char *bytes, size_t size, int filler)
{
    return bytes[0] == filler && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static struct answer query_fixed(struct caller *caller, const struct getter *getter,
                                 const struct prop *prop)
{
    size_t size = wire_size(prop->wire);
    /* Drivers disagree on whether some integers have 32 or 64 bits, so either is taken. */
    bool is_integer = prop->wire >= WIRE_UINT && prop->wire <= WIRE_SIZE;
    size_t other = is_integer ? sizeof(uint32_t) + sizeof(uint64_t) - size : size;
    struct reply reply = ask_value(caller, getter, prop->id, size, 0, 0);
    if (reply.error == CL_INVALID_VALUE) {
        struct reply stated = ask_size(caller, getter, prop->id);
        /* NVIDIA has a string under an id that it does not advertise. */
        bool foreign = caller->slot->place.forced && stated.size != other;
        if (stated.error || stated.size <= size || stated.size == untouched || foreign)
            return error_answer(reply.error);
        reply = stated;
    }
    if (!reply.error && reply.size == other && other > size)
        reply = ask_value(caller, getter, prop->id, other, 0, 0);
    if (reply.error)
        return error_answer(reply.error);
    if (reply.overran)
        return overrun(caller);
    bool blank = reply.size == untouched || reply.size == 0;
    if (blank && (prop->flags & PROP_MAY_BE_BLANK))
        return decode(&caller->scratch, prop, caller->buffer, size, size);
    if (reply.size == untouched && is_filled_with(caller->buffer, size, 0)) {
        ask_value(caller, getter, prop->id, size, 0, 0xFF);
        if (is_filled_with(caller->buffer, size, 0xFF))
            return malformed_answer(caller, "the driver returned success and wrote nothing");
        memset(caller->buffer, 0, size);
    }
    if (reply.size != untouched && reply.size != size && reply.size != other)
        return wrong_size(caller, reply.size, size);
    size = reply.size == untouched ? size : reply.size;
    return decode(&caller->scratch, prop, caller->buffer, size, size);
}

static struct answer query_variable(struct caller *caller, const struct getter *getter,
                                    const struct prop *prop)
{
    size_t item_size = wire_size(prop->wire);
    struct reply stated = ask_size(caller, getter, prop->id);
    if (stated.error)
        return error_answer(stated.error);
    /* Some drivers state nothing for an empty list. */
    size_t size = stated.size == untouched ? 0 : stated.size;
    if (size > MAX_ANSWER_BYTES)
        return malformed_answer(caller, arena_printf(&caller->scratch,
                                                     "it claims %zu bytes, and the cap is %d", size,
                                                     MAX_ANSWER_BYTES));
    if (size % item_size)
        return wrong_size(caller, size, item_size);
    /* NVIDIA refuses to hand over an empty list. The peer shows that refusal for platforms only. */
    if (!size && getter->get != get_platform_info)
        return decode(&caller->scratch, prop, caller->buffer, 0, item_size);
    /* One byte of slack is for a driver that does not count a string's NUL. */
    struct reply reply = ask_value(caller, getter, prop->id, size, prop->wire == WIRE_TEXT, 0);
    if (reply.error)
        return error_answer(reply.error);
    if (reply.overran)
        return overrun(caller);
    return decode(&caller->scratch, prop, caller->buffer, size, item_size);
}

struct answer query(struct caller *caller, struct getter getter, const struct prop *prop)
{
    if (prop->wire == WIRE_TEXT || (prop->flags & PROP_ARRAY))
        return query_variable(caller, &getter, prop);
    return query_fixed(caller, &getter, prop);
}
