/* What the kernel's log says of a GPU that is not served. */
#include "hardware.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_QUOTED = 6, ERROR_PRIORITY = 3 };

static const struct kernel_log *kernel_log(struct consultation *consultation)
{
    consultation->wants.kernel_log |=
        is_live(consultation) && !consultation->machine->kernel_log.asked;
    return &consultation->machine->kernel_log;
}

static const char *find_shape(const char *line, const char *shape)
{
    for (; *line; line++)
        if (matches_pattern(shape, line))
            return line;
    return NULL;
}

static bool names_its_module(struct arena *arena, const char *line, const struct gpu *gpu)
{
    string_list own = split(arena, gpu_makers[gpu->vendor].log_words, " ");
    string_list words = split(arena, line, " :[]()_-.,/0");
    EACH(word, words)
        EACH(module, own)
            if (equal_ignoring_case(*word, *module))
                return true;
    return false;
}

#define HEX "[0-9a-f]"

/* A line that gives a PCI address or KFD's "device VENDOR:ID" is about that GPU alone. */
static bool is_about(struct arena *arena, const char *line, const struct gpu *gpu)
{
    const char *address = find_shape(line, HEX HEX ":" HEX HEX ".[0-7]*");
    const char *ids = find_shape(line, "device " HEX HEX HEX HEX ":" HEX "*");
    if (ids && gpu->is_pci && strtoul(strchr(ids, ':') + 1, NULL, 16) != gpu->pci_device)
        return false;
    if (address && gpu->is_pci)
        return ends_with(gpu->address, arena_copy_n(arena, address, strlen("00:00.0")));
    return (*gpu->address && strstr(line, gpu->address)) || names_its_module(arena, line, gpu);
}

struct draft *explain_from_kernel_log(struct consultation *consultation, const struct gpu *gpu)
{
    const struct known_message *cause = NULL;
    const char *quoted = NULL;
    EACH(line, kernel_log(consultation)->lines) {
        if (!is_about(consultation->arena, line->text, gpu))
            continue;
        const struct known_message *known = known_kernel_message(line->text);
        if (tells_of_success(line->text))
            cause = NULL;
        else if (known && !(known->only_if_unbound && *gpu->kernel_driver) &&
                 (!cause || known < cause)) {
            cause = known;
            quoted = line->text;
        }
    }
    if (!cause)
        return NULL;
    struct draft *draft = add_gpu_draft(consultation, cause->id, gpu, cause->meaning);
    add_evidence(draft, "kernel log: %s", quoted);
    advise(draft, "%s", cause->advice);
    advise_package(consultation, draft, &packages[cause->software]);
    draft->is_guess = cause->id == F_KERNEL_DRIVER_FAILS;
    return draft;
}

static bool bears_on(const struct consultation *consultation, const struct draft *draft,
                     const char *line)
{
    const struct machine *machine = consultation->machine;
    bool of_another = false;
    EACH(gpu, machine->gpus) {
        if (!is_about(draft->arena, line, gpu))
            continue;
        if (draft->blocked & GPU_BIT(machine, gpu))
            return true;
        of_another = true;
    }
    /* What is left was kept for the name of a driver or a node, or is of a GPU that is not here. */
    return !of_another && !(draft->blocked && known_kernel_message(line));
}

static void quote_lines(struct consultation *consultation, struct draft *draft)
{
    const struct kernel_log *log = kernel_log(consultation);
    string_list lines = {0};
    size_t overcome = 0; /* lines from before the GPU was last set up */
    EACH(line, log->lines) {
        const struct known_message *known = known_kernel_message(line->text);
        bool complains = line->priority <= ERROR_PRIORITY || sounds_like_an_error(line->text) ||
                         (known && !known->only_if_unbound);
        /* Any module from outside the kernel's tree taints it, and NVIDIA's greets as an error. */
        bool is_routine = strstr(line->text, "taint") || strstr(line->text, "NVRM: loading");
        if (!bears_on(consultation, draft, line->text))
            continue;
        if (complains && !is_routine)
            LIST_ADD(draft->arena, lines, line->text);
        if (tells_of_success(line->text))
            overcome = lines.count;
    }
    for (size_t i = lines.count > MOST_QUOTED ? lines.count - MOST_QUOTED : 0; i < lines.count; i++)
        add_evidence(draft, "kernel log: %s", lines.items[i]);
    for (size_t i = overcome; i < lines.count; i++)
        if (sounds_like_an_error(lines.items[i]))
            suspect_line(draft, "the kernel", lines.items[i]);
    if (!log->fault.code || (log->fault.code == FAULT_MISSING && !draft->blocked))
        return;
    struct text words = {0};
    EACH(gpu, consultation->machine->gpus)
        if ((draft->blocked & GPU_BIT(consultation->machine, gpu)) && !words.length)
            text_add(&words, gpu_makers[gpu->vendor].log_words);
    string_list modules = split(draft->arena, text_finish(&words, draft->arena), " ");
    add_evidence(
        draft, "the kernel's log may say more, but cannot be read here (%s); as root, run: dmesg%s",
        log->fault.text,
        modules.count
            ? arena_printf(draft->arena, " | grep -iE '%s'", joined(draft->arena, &modules, "|"))
            : "");
}

void quote_kernel_log(struct consultation *consultation)
{
    EACH(each, consultation->drafts)
        if (!(*each)->dropped && (*each)->is_guess &&
            severity_of(consultation, *each) != SEVERITY_NOTE)
            quote_lines(consultation, *each);
}
