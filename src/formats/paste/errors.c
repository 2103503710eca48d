/* The lines on which clinfo reports a call that failed. */
#include "dump.h"

#include <stdlib.h>
#include <string.h>

enum { PLATFORM_NOT_FOUND = -1001 };

static const char platforms_call[] = "clGetPlatformIDs";
static const char devices_call[] = "clGetDeviceIDs";

/* AMD's is "ERROR: clGetDeviceIDs(-1)", and the peer's "f:12: number of devices : error -30". */
bool read_error_line(const char *line, struct error_line *error)
{
    static const char marker[] = " : error ";
    bool is_amds = matches_pattern("ERROR: cl*(-[0-9]*)", line);
    const char *code = is_amds ? strchr(line, '(') + 1 : strstr(line, marker);
    if (!is_amds && !(code && matches_pattern("[a-z]*:[0-9]*: * : error -[0-9]*", line) &&
                      strcspn(line, ":") < strcspn(line, " ")))
        return false;
    error->form = is_amds ? FORM_AMD : TEXT_FORM_COUNT;
    error->code = (int)strtol(is_amds ? code : code + strlen(marker), NULL, 10);
    error->call =
        strstr(line, platforms_call) || strstr(line, "number of platforms") ? platforms_call
        : strstr(line, devices_call) || strstr(line, "number of devices")   ? devices_call
                                                                            : call_named_in(line);
    return error->call;
}

bool read_uncaught_error(const char *line, struct error_line *error)
{
    if (!take(&line, "what():"))
        return false;
    if (take(&line, platforms_call))
        *error = (struct error_line){FORM_AMD, platforms_call, PLATFORM_NOT_FOUND};
    else if (take(&line, devices_call))
        *error = (struct error_line){FORM_AMD, devices_call, ERROR_DEVICE_NOT_FOUND};
    else
        return false;
    return true;
}

static void store_count(struct open_dump *dump, struct object *object, enum prop_id id, int code)
{
    struct arena *arena = dump->report->arena;
    bool means_none =
        code == (id == P_PLATFORM_COUNT ? PLATFORM_NOT_FOUND : ERROR_DEVICE_NOT_FOUND);
    *answer_slot(arena, object, id) = means_none
                                          ? number_answer(arena, 0)
                                          : (struct answer){.state = ANSWER_ERROR, .error = code};
    dump->has_failed = true;
}

enum fit place_error(struct open_dump *dump, const struct error_line *error)
{
    size_t described = dump->descriptions.count;
    if (error->call == platforms_call) {
        if (dump->lines_read)
            return FIT_NEXT_DUMP;
        store_count(dump, &dump->report->root, P_PLATFORM_COUNT, error->code);
    } else if (error->call != devices_call) {
        return note_failed_call(dump, error->call, error->code) ? FIT_READ : FIT_UNREAD;
    } else if (dump->loose_name && add_heading(dump, dump->loose_name)) {
        store_count(dump, &last_heading(dump)->object, P_DEVICE_COUNT, error->code);
    } else if (described && dump->part == PART_PLATFORMS) {
        store_count(dump, &dump->descriptions.items[described - 1], P_DEVICE_COUNT, error->code);
    } else {
        return FIT_UNREAD;
    }
    return FIT_READ;
}
