/* Turns the record into the model. It is copied first, as the command may still be writing it. */
#include "../../opencl/session.h"
#include "parts.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

#define AT_MOST(count, array) ((count) < COUNT_OF(array) ? (size_t)(count) : COUNT_OF(array))
#define TEXT_OF(arena, array) valid_utf8(arena, array, strnlen(array, sizeof(array)))

static const char *function_name(uint32_t id)
{
    static const char *const names[FUNCTION_COUNT] = {
#define FUNCTION(result, name, ...) [F_##name] = #name,
#include "clinfo/opencl_functions.def"
#undef FUNCTION
    };
    return id < FUNCTION_COUNT ? names[id] : NULL;
}

static int device_or_none(const struct process_calls *process, int index)
{
    return (size_t)index < process->devices.count ? index : NO_LISTED_DEVICE;
}

static int device_with_handle(const struct recorded_process *from, uint64_t handle)
{
    for (size_t i = 0; i < AT_MOST(from->device_count, from->devices); i++)
        if (from->devices[i].handle == handle)
            return (int)i;
    return NO_LISTED_DEVICE;
}

static struct listed_device read_device(struct arena *arena, const struct recorded_device *from)
{
#define NAME_OF(name, count) {#name, count},
    static const struct {
        const char *name;
        size_t count;
    } limits[LIMIT_COUNT] = {RECORDED_LIMITS(NAME_OF)};
    struct listed_device device = {.name = TEXT_OF(arena, from->name),
                                   .platform = TEXT_OF(arena, from->platform),
                                   .version = TEXT_OF(arena, from->version),
                                   .type = from->type,
                                   .has_context = from->has_context,
                                   .kernels = from->kernels,
                                   .finished_kernels = from->finished_kernels};
    for (size_t i = 0; i < LIMIT_COUNT; i++)
        for (size_t j = 0; (from->known_limits >> i & 1) && j < limits[i].count; j++) {
            const char *name = limits[i].count == 1
                                   ? limits[i].name
                                   : arena_printf(arena, "%s[%zu]", limits[i].name, j);
            LIST_ADD(arena, device.limits, (struct named_number){name, from->limits[i][j]});
        }
    return device;
}

static enum prop_id query_numbered(uint32_t number)
{
    for (enum prop_id id = 0; id < FIRST_ROOT_PROP; id++)
        if (props[id].id == number && prop_is_query(id) && starts_with(props[id].name, "CL_"))
            return id;
    return PROP_COUNT;
}

static const char *query_name(struct arena *arena, uint32_t number)
{
    enum prop_id id = query_numbered(number);
    return id != PROP_COUNT ? props[id].name : arena_printf(arena, "0x%x", number);
}

static const char *answer_text(struct arena *arena, enum prop_id id,
                               const struct recorded_query *from)
{
    const struct prop *prop = &props[id];
    size_t size = AT_MOST(from->size, from->answer);
    /* These would lead this process to an address of another's, or tell the machine apart. */
    if (prop->wire == WIRE_STRING_POINTER || prop->format == FORMAT_HANDLE ||
        prop->format == FORMAT_HANDLES || prop->format == FORMAT_PCI ||
        (prop->flags & PROP_IDENTIFYING))
        return "";
    struct object object = new_object(arena, prop_scope(id));
    struct answer *answer = answer_slot(arena, &object, id);
    *answer = decode(arena, prop, from->answer, size, wire_size(prop->wire));
    if (!answer_fits(id, answer))
        return "";
    const char *text = raw_text(arena, &object, id);
    return arena_printf(arena, "%s%s", valid_utf8(arena, text, strlen(text)),
                        size < from->size ? "..." : "");
}

static void read_queries(struct arena *arena, const struct recorded_process *from,
                         struct process_calls *process)
{
    enum { QUERIES_OF_ONE = 8 };
    unsigned count = from->query_count;
    for (unsigned i = count - AT_MOST(count, from->queries); i != count; i++) {
        const struct recorded_query *query = &from->queries[i % MOST_QUERIES];
        size_t later = 0;
        for (unsigned j = i + 1; j != count; j++)
            later += from->queries[j % MOST_QUERIES].handle == query->handle;
        if (later >= QUERIES_OF_ONE)
            continue;
        enum prop_id id = query_numbered(query->name);
        bool is_known = id != PROP_COUNT;
        LIST_ADD(arena, process->last_queries,
                 (struct seen_query){
                     query_name(arena, query->name), device_with_handle(from, query->handle),
                     query->error, is_known && !query->error ? answer_text(arena, id, query) : ""});
    }
}

static struct vain_query *read_vain_query(struct arena *arena,
                                          const struct recorded_process *process)
{
    const struct recorded_vain_query *from = &process->vain_query;
    if (!function_name(from->function))
        return NULL;
    bool is_search =
        from->function == F_clGetDeviceIDs || from->function == F_clCreateContextFromType;
    const char *name = TEXT_OF(arena, from->name);
    struct vain_query *query = arena_array(arena, 1, sizeof *query);
    *query = (struct vain_query){.function = function_name(from->function),
                                 .error = from->error,
                                 .is_last = from->is_last,
                                 .name = is_search     ? ""
                                         : from->asked ? query_name(arena, (uint32_t)from->asked)
                                                       : name,
                                 .device = device_with_handle(process, from->handle),
                                 .room = from->room,
                                 .needed = from->needed,
                                 .type = is_search ? from->asked : 0,
                                 .gave_platform = is_search && from->handle,
                                 .platform = is_search ? name : ""};
    return query;
}

static bool is_pointer_line(const char *line)
{
    return strpbrk(line, "^~") && !line[strspn(line, " \t\r|^~")];
}

/* A compiler quotes a line of source above a line of carets, or else indents it. The last line of a
 * log that was cut might have had carets below it. */
static const char *without_source(struct arena *arena, const char *log, bool is_cut)
{
    string_list lines = split(arena, log, "\n");
    string_list kept = {0};
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        bool is_last = i + 1 == lines.count;
        bool has_gutter = starts_with(line + strspn(line, "0123456789"), " |");
        if (!strchr(" \t", *line) && !has_gutter && !is_pointer_line(line) &&
            (is_last || !is_pointer_line(lines.items[i + 1])) &&
            !(is_cut && i + 2 >= lines.count && i > 0))
            LIST_ADD(arena, kept, line);
    }
    return joined(arena, &kept, "\n");
}

static struct seen_call read_failure(struct arena *arena, const struct recorded_failure *from,
                                     const struct process_calls *process)
{
    bool is_cut = strnlen(from->build_log, sizeof from->build_log) + 1 >= sizeof from->build_log;
    struct seen_call call = {.function = function_name(from->function),
                             .device = device_or_none(process, from->device),
                             .error = from->error,
                             .repeats = from->repeats,
                             .recovered = from->recovered,
                             .kernels_followed = kernels_launched(process) > from->kernels_before,
                             .kernel = TEXT_OF(arena, from->kernel),
                             .build_options = TEXT_OF(arena, from->build_options),
                             .build_log =
                                 without_source(arena, TEXT_OF(arena, from->build_log), is_cut)};
    for (size_t i = 0; i < AT_MOST(from->argument_count, from->arguments); i++)
        LIST_ADD(arena, call.arguments,
                 (struct named_number){TEXT_OF(arena, from->arguments[i].name),
                                       from->arguments[i].value});
    return call;
}

static void read_slots(struct arena *arena, const struct recorded_process *from,
                       struct process_calls *process)
{
    uint32_t now = (uint32_t)time(NULL);
    for (size_t i = 0; i < MOST_CALLS_AT_ONCE; i++) {
        const struct recorded_call *slot = &from->calls[i];
        const char *function = function_name(slot->function);
        process->count += slot->count;
        int device = slot->device ? device_with_handle(from, slot->device) : from->last_device;
        if (function)
            LIST_ADD(arena, process->unfinished,
                     (struct seen_call){
                         .function = function,
                         .seconds = slot->began && slot->began < now ? now - slot->began : 0,
                         .device = device_or_none(process, device),
                         .kernel = "",
                         .build_options = "",
                         .build_log = ""});
    }
}

struct process_calls read_process(struct arena *arena, const struct recorded_process *from)
{
    struct process_calls process = {.program = TEXT_OF(arena, from->program),
                                    .pid = from->pid,
                                    .library = TEXT_OF(arena, from->library),
                                    .forked_after_init = from->forked_after_init,
                                    .exited = from->exited,
                                    .query_count = from->query_count,
                                    .has_queue = from->has_queue,
                                    .told_of_trouble = from->told_of_trouble,
                                    .asked_for_platforms = from->asked_for_platforms,
                                    .platforms = from->platforms,
                                    .vain_query = read_vain_query(arena, from),
                                    .is_cut = from->is_cut};
    for (size_t i = 0; i < AT_MOST(from->request_count, from->requests); i++)
        LIST_ADD(arena, process.requests,
                 (struct device_request){from->requests[i].type, from->requests[i].found});
    for (size_t i = 0; i < AT_MOST(from->device_count, from->devices); i++)
        LIST_ADD(arena, process.devices, read_device(arena, &from->devices[i]));
    read_queries(arena, from, &process);
    for (size_t i = 0; i < AT_MOST(from->failure_count, from->failures); i++)
        if (function_name(from->failures[i].function))
            LIST_ADD(arena, process.failures, read_failure(arena, &from->failures[i], &process));
    read_slots(arena, from, &process);
    return process;
}

static bool read_part(const struct call_layer *layer, size_t place, void *bytes, size_t size)
{
    size_t at = offsetof(struct call_record, processes) + place * sizeof(struct recorded_process);
    return pread(layer->record_file, bytes, size, (off_t)at) == (ssize_t)size;
}

enum call_progress progress_of(const struct call_layer *layer, int pid)
{
    enum call_progress progress = PROGRESS_NONE;
    struct recorded_process process;
    for (size_t i = 0;
         i < MOST_PROCESSES && read_part(layer, i, &process.pid, sizeof process.pid) && process.pid;
         i++) {
        if (process.pid != (uint32_t)pid || !read_part(layer, i, &process, sizeof process))
            continue;
        for (size_t j = 0; j < AT_MOST(process.device_count, process.devices); j++) {
            if (process.devices[j].kernels)
                return PROGRESS_KERNEL;
            progress = process.devices[j].has_context ? PROGRESS_CONTEXT : progress;
        }
    }
    return progress;
}

struct calls *read_calls(const struct call_layer *layer)
{
    struct arena *arena = layer->arena;
    struct calls *calls = arena_array(arena, 1, sizeof *calls);
    struct record_head head;
    struct recorded_process process;
    calls->unavailable = layer->problem;
    if (layer->problem)
        return calls;
    if (pread(layer->record_file, &head, sizeof head, 0) != sizeof head || !head.loads) {
        calls->unavailable = "none of its programs loaded clinfo's library";
        return calls;
    }
    for (unsigned i = 0; i < head.process_count && i < MOST_PROCESSES; i++)
        if (read_part(layer, i, &process, sizeof process))
            LIST_ADD(arena, calls->processes, read_process(arena, &process));
    calls->had_chosen_devices = head.shown_count;
    unsigned unrecorded = head.process_count - (unsigned)calls->processes.count;
    calls->unseen = head.bypasses > unrecorded ? head.bypasses : unrecorded;
    return calls;
}
