/* What went wrong while someone else ran clinfo: failed calls, deaths, and known messages. */
#include "pasted.h"

#include <string.h>

enum { MOST_EXPLAINED = 64, ERROR_OUT_OF_HOST_MEMORY = -6, LONGEST_QUOTE = 300 };

static bool is_a_cpu(const struct object *device)
{
    const struct answer *type = value_of(device, P_CL_DEVICE_TYPE);
    if (is_emulated_on_the_cpu(text_of(device, P_CL_DEVICE_NAME, "")))
        return true;
    return type ? (type->numbers[0] & ~(uint64_t)TYPE_DEFAULT) == TYPE_CPU
                : is_named_as_a_cpu(text_of(device, P_CL_DEVICE_NAME, ""));
}

bool may_have_working_gpu(const struct consultation *consultation)
{
    const struct seen_device *seen = consultation->now.devices.items;
    EACH(platform, consultation->report->platforms)
        for (size_t i = 0; !platform->is_null && i < platform->online.count; i++, seen++)
            if (seen->usable && !is_a_cpu(&platform->online.items[i].object))
                return true;
    return false;
}

/* Such as ROCm's for the card that Clover fails on. */
static bool has_spare(const struct consultation *consultation, const struct seen_device *device)
{
    EACH(other, consultation->now.devices)
        if (other->usable && other->vendor && other->vendor == device->vendor &&
            other->platform != device->platform)
            return true;
    return false;
}

static void advise_on_call(struct draft *draft, const struct failed_call *call)
{
    const struct known_message *known = call->log ? known_pasted_message(call->log) : NULL;
    if (known)
        advise(draft, "%s; %s", known->meaning, known->advice);
    else if (call->code == ERROR_OUT_OF_HOST_MEMORY)
        advise(draft, "drivers give this error when memory is short, and also when they cannot "
                      "write their cache or load their compiler; check ulimit -v, the free space "
                      "in HOME and TMPDIR, and that the driver is completely installed");
    else if (call->code == ERROR_DEVICE_NOT_AVAILABLE)
        advise(draft, "another program may have the device to itself; try again when it is idle");
    else
        advise(draft, "reinstall or upgrade that driver");
}

static void explain_call(struct consultation *consultation, struct seen_device *device,
                         const struct failed_call *call)
{
    bool at_context = strcmp(call->call, "clCreateContext") == 0;
    bool is_busy = call->code == ERROR_DEVICE_NOT_AVAILABLE;
    struct draft *draft =
        add_draft(consultation, at_context ? F_DRIVER_CALL_FAILS : F_KERNEL_BUILD_FAILS,
                  is_busy || has_spare(consultation, device) ? DOUBTFUL : FATAL,
                  "device %u:%u, %s, is listed, but %s", device->platform, device->number,
                  device->name, at_context ? "gives no context" : "cannot compile a kernel");
    add_evidence(draft, "platform: %s", platform_of(&consultation->now, device)->name);
    add_evidence(draft, "%s gave %s (%d)", *call->call ? call->call : "building a small kernel",
                 opencl_error_name(call->code), call->code);
    if (call->log)
        add_evidence(draft, "build log:\n%s", call->log);
    advise_on_call(draft, call);
    /* AMD's clinfo stops before the row that would have shown this. */
    consultation->usable -= device->usable && !is_busy;
    device->usable &= is_busy;
}

static bool has_recorded_failure(const struct report *report, const struct failed_call *call)
{
    EACH(failure, report->failures)
        if (failure->place.platform == call->platform && failure->place.device == call->device)
            return true;
    return false;
}

void explain_failed_calls(struct consultation *consultation)
{
    const failed_call_list *calls = &consultation->report->pasted->failed_calls;
    for (size_t i = 0; i < calls->count && i < MOST_EXPLAINED; i++) {
        const struct failed_call *call = &calls->items[i];
        /* The kernel was built, and only the question about it was turned down. */
        bool was_built = !*call->call && call->code == ERROR_INVALID_VALUE;
        if (was_built || has_recorded_failure(consultation->report, call))
            continue;
        EACH(device, consultation->now.devices)
            if ((int)device->platform == call->platform && (int)device->number == call->device)
                explain_call(consultation, device, call);
    }
}

/* Our own listing goes on after a crash or a hang, and says so in the value's place. */
static void explain_lost_answers(struct consultation *consultation, const struct platform *platform,
                                 const struct object *object)
{
    EACH_PROP_OF(id, object->scope) {
        enum answer_state state = answer_of(object, id)->state;
        if (state != ANSWER_CRASHED && state != ANSWER_TIMED_OUT)
            continue;
        enum finding_id finding = state == ANSWER_CRASHED ? F_DRIVER_CRASHES : F_DRIVER_HANGS;
        if (find_draft(consultation, finding, NULL))
            continue;
        struct draft *draft =
            add_draft(consultation, finding, FATAL, "the driver of %s %s",
                      text_of(&platform->object, P_CL_PLATFORM_NAME, "a platform"),
                      state == ANSWER_CRASHED ? "crashes" : "hangs");
        add_evidence(draft, "when it was asked for %s", props[id].name);
        advise(draft, "reinstall or upgrade that driver");
    }
}

void explain_deaths(struct consultation *consultation)
{
    const struct report *report = consultation->report;
    const struct pasted *pasted = report->pasted;
    for (size_t i = 0; !report->failures.count && i < report->platforms.count; i++) {
        const struct platform *platform = &report->platforms.items[i];
        explain_lost_answers(consultation, platform, &platform->object);
        EACH(device, platform->online)
            explain_lost_answers(consultation, platform, &device->object);
    }
    if (!pasted->last_words)
        return;
    struct draft *draft =
        add_draft(consultation, F_DRIVER_CRASHES, pasted->cut_at_end ? FATAL : DOUBTFUL,
                  pasted->cut_at_end ? "clinfo died before it had finished, most likely in a driver"
                                     : "clinfo died as it exited, most likely in a driver");
    add_evidence(draft, "the text has: %s", pasted->last_words);
    advise(draft, "find the driver by pointing OCL_ICD_VENDORS at one .icd file at a time, and "
                  "reinstall or upgrade it");
}

/* A message tells what one driver lacks. What that costs shows only in the devices. */
static enum impact impact_of_message(const struct consultation *consultation,
                                     const struct known_message *known)
{
    const struct report *report = consultation->report;
    bool never_started = report->pasted && report->pasted->never_started;
    if (never_started)
        return FATAL;
    if (known->id == F_LOADER_SHADOWED || known->id == F_KERNEL_RUN_FAILS)
        return DOUBTFUL;
    if (may_have_working_gpu(consultation))
        return HARMLESS;
    return !consultation->usable && report_lists_all_devices(report) ? FATAL : DOUBTFUL;
}

static void explain_line(struct consultation *consultation, const char *line)
{
    enum { MOST_QUOTES = 4 };
    line += strspn(line, " \t");
    line = valid_utf8(consultation->arena, line, strnlen(line, LONGEST_QUOTE));
    const struct known_message *known = known_pasted_message(line);
    /* A loader that is missing for another program was there for this clinfo. */
    if (!known || (known->id == F_LOADER_MISSING && !strstr(line, "clinfo")))
        return;
    struct draft *draft = find_draft(consultation, known->id, known->meaning);
    /* A compiler that prints its error leaves the log empty. */
    if (!draft && known->id == F_KERNEL_BUILD_FAILS &&
        (draft = find_draft(consultation, known->id, NULL)))
        advise(draft, "%s; %s", known->meaning, known->advice);
    if (!draft) {
        draft = add_draft(consultation, known->id, impact_of_message(consultation, known), "%s",
                          known->meaning);
        draft->subject = known->meaning;
        advise(draft, "%s", known->advice);
    }
    if (draft->finding.evidence.count < MOST_QUOTES)
        add_evidence(draft, "the text has: %s", line);
}

void explain_known_messages(struct consultation *consultation)
{
    enum { MOST_LINES = 1024 };
    const struct report *report = consultation->report;
    string_list lines = split(consultation->arena, consultation->now.messages, "\n");
    for (size_t i = 0; report->pasted && i < report->pasted->other_lines.count; i++)
        LIST_ADD(consultation->arena, lines, report->pasted->other_lines.items[i]);
    for (size_t i = 0; i < lines.count && i < MOST_LINES; i++)
        explain_line(consultation, lines.items[i]);
}
