/* Explains the refusal that most likely stopped it. */
#include "driver.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_LISTED = 4 };

static bool is_known_need(const struct driver_case *driver, const char *name)
{
    const char *known = families[driver->family].runtime_libraries;
    const char *suffix = strstr(name, ".so");
    return known && suffix &&
           find_bytes(known, strlen(known), name, (size_t)(suffix - name) + strlen(".so"));
}

missing_list libraries_missed(struct arena *arena, const struct driver_case *driver,
                              const struct outcome *outcome, bool known_only)
{
    missing_list missing = {0};
    const struct refusal *weightiest = known_only ? NULL : weightiest_refusal(outcome, &(int){0});
    if (outcome->missing.count)
        return outcome->missing;
    EACH(refusal, outcome->observation.refusals)
        if (refusal->is_library && refusal->fault.code == FAULT_MISSING &&
            (refusal == weightiest || is_known_need(driver, last_part(refusal->path)))) {
            LIST_ADD(arena, missing, refusal->library);
            missing.items[missing.count - 1].name = last_part(refusal->path);
        }
    return missing;
}

static const char *refusal_text(struct arena *arena, const struct refusal *refusal)
{
    static const char *const verbs[TOUCH_KIND_COUNT] = {"reading",     "opening", "creating",
                                                        "looking for", "",        "running"};
    if (refusal->kind == TOUCH_CONTROL)
        return arena_printf(arena, "ioctl %#" PRIx64 " on %s: %s", refusal->request, refusal->path,
                            refusal->fault.text);
    if (refusal->is_library && refusal->fault.code == FAULT_MISSING)
        return arena_printf(arena, "loading %s: %s", last_part(refusal->path), refusal->fault.text);
    return arena_printf(arena, "%s %s: %s", verbs[refusal->kind], refusal->path,
                        refusal->fault.text);
}

const char *origin_text(struct arena *arena, const struct stray_library *library)
{
    static const char *const ways[LIBRARY_ORIGIN_COUNT] = {
        "an RPATH or its own path", "LD_LIBRARY_PATH", "LD_PRELOAD", "ld.so.conf", "the program"};
    return arena_printf(arena, "loaded %s, through %s%s%s", library->path, ways[library->origin],
                        library->system_copy ? ", in place of " : "",
                        library->system_copy ? library->system_copy : "");
}

static bool is_unexplained(const struct draft *draft)
{
    return draft->id == F_NO_DEVICE || draft->id == F_GPU_NOT_SERVED ||
           draft->id == F_DRIVER_REPORTS_ERROR;
}

void add_observation(struct draft *draft, const struct outcome *outcome, const char *library)
{
    const struct observation *observation = &outcome->observation;
    size_t listed = 0;
    int most = 0;
    weightiest_refusal(outcome, &most);
    /* Beside a better explanation, a plain miss is most likely of an optional file. */
    bool has_better = !is_unexplained(draft) || most >= WEIGHT_POSSIBLE;
    for (size_t i = observation->refusals.count; i-- && listed < MOST_LISTED;) {
        const struct refusal *refusal = &observation->refusals.items[i];
        bool is_plain = refusal->fault.code == FAULT_MISSING && has_better;
        if (weight_of_refusal(outcome, refusal) >= (is_plain ? WEIGHT_POSSIBLE : 1) &&
            !(draft->subject && strcmp(draft->subject, refusal->path) == 0)) {
            add_evidence(draft, "the driver %sfailed at %s", draft->subject ? "also " : "",
                         refusal_text(draft->arena, refusal));
            listed++;
        }
    }
    if ((is_unexplained(draft) || draft->id == F_DRIVER_CRASHES) && most < WEIGHT_POSSIBLE &&
        observation->last_read.count)
        add_evidence(draft, "the last files that it read, the latest first: %s",
                     joined(draft->arena, &observation->last_read, ", "));
    listed = 0;
    /* The loader and json-c are the worker's own. */
    EACH(stray, observation->libraries)
        if (strcmp(last_part(stray->path), last_part(library)) != 0 &&
            !starts_with(last_part(stray->path), "libOpenCL.so") &&
            !starts_with(last_part(stray->path), "libjson-c.") &&
            listed++ < 2 * (size_t)MOST_LISTED)
            add_evidence(draft, "%s", origin_text(draft->arena, stray));
    EACH(file, observation->named_files)
        if (!file->found_in)
            add_evidence(draft, "%s is in none of the usual places%s%s", file->name,
                         file->sought_at ? "; the driver looks for it as " : "",
                         file->sought_at ? file->sought_at : "");
    if (observation->tracing_fault.code)
        add_evidence(draft, "ptrace is denied here (%s), so what the driver opens was not seen",
                     observation->tracing_fault.text);
}

static struct draft *explain_denied_file(struct consultation *consultation,
                                         const struct refusal *refusal)
{
    struct arena *arena = consultation->arena;
    const struct file_facts *file = &refusal->file;
    bool writes = refusal->kind == TOUCH_WRITE || refusal->kind == TOUCH_CREATE;
    bool is_itself = strcmp(file->path, refusal->path) == 0;
    struct draft *draft =
        refusal->fault.code == FAULT_NO_SPACE
            ? add_draft(consultation, F_DISK_FULL, BROKEN,
                        "the disk that the driver writes its files to is full")
            : add_draft(consultation,
                        writes && !is_itself ? F_FOLDER_UNWRITABLE : F_DRIVER_FILE_DENIED, BROKEN,
                        "the driver may not %s %s", writes ? "write" : "read", refusal->path);
    add_evidence(draft, "it failed at %s", refusal_text(arena, refusal));
    add_evidence(draft, "%s", file_text(arena, file));
    if (refusal->fault.code == FAULT_NO_SPACE) {
        advise(draft, "free some space there");
    } else if (refusal->fault.code == FAULT_READ_ONLY) {
        advise(draft, "mount something writable at %s, or point the driver elsewhere", file->path);
    } else if (writes) {
        advise(draft, "let this user write in %s", file->path);
        /* Opening a folder of the system's to all is for its owner to decide. */
        if (file->is_own)
            remedy_by_mode(draft, "u+rwX", file->path, false);
    } else {
        advise(draft, "let this user read it, unless it is kept secret on purpose");
        remedy_by_mode(draft, file->is_own ? "u+rX" : "a+rX", file->path, !file->is_own);
    }
    return draft;
}

static struct draft *explain_absent_file(struct consultation *consultation,
                                         const struct driver_case *driver,
                                         const struct refusal *refusal)
{
    if (refusal->is_library && refusal->fault.code == FAULT_MISSING) {
        missing_list missing = libraries_missed(consultation->arena, driver, driver->stuck, false);
        return explain_missing(consultation, driver, &missing);
    }
    struct draft *draft =
        add_draft(consultation, F_DRIVER_FILE_MISSING, BROKEN,
                  "the driver looks for %s in vain before it gives up", refusal->path);
    bool is_a_service_s = strstr(refusal->path, "/dev/shm/") || strstr(refusal->path, "/run/") ||
                          find_ignoring_case(last_part(refusal->path), "sock");
    advise(draft, "%s%s",
           sounds_like_an_error(driver->stuck->messages) ? "see what the driver says above; " : "",
           is_a_service_s ? "start the driver's service, which makes this file"
           : refusal->kind == TOUCH_EXECUTE
               ? "install that program, or put its folder on PATH"
               : "install the part of the driver that has this file, or put the file there");
    add_evidence(draft, "it failed at %s %s: %s",
                 refusal->kind == TOUCH_EXECUTE ? "running" : "finding", refusal->path,
                 refusal->fault.text);
    return draft;
}

static const struct gpu *gpu_with_node(const struct machine *machine, const char *path)
{
    EACH(gpu, machine->gpus)
        EACH(node, gpu->nodes)
            if (strcmp(node->path, path) == 0)
                return gpu;
    return NULL;
}

static struct draft *explain_refused_node(struct consultation *consultation,
                                          const struct driver_case *driver,
                                          const struct refusal *refusal)
{
    /* For a node in a folder that may not be entered, that folder is what is known. */
    struct file_facts node = refusal->file;
    if (refusal->fault.code == FAULT_DENIED && node.is_directory &&
        strcmp(node.path, refusal->path) != 0)
        return explain_denied_file(consultation, refusal);
    node.path = refusal->path;
    node.fault = refusal->fault;
    struct draft *draft =
        explain_node(consultation, gpu_with_node(consultation->machine, node.path), &node);
    /* A control group's filter gives EPERM, and a scheduler uses one to share out GPUs. */
    if (refusal->fault.code == FAULT_NOT_PERMITTED && driver->usable) {
        take_as_withheld(draft);
        draft->settles |= gpus_for(consultation, driver) & ~gpus_with_kernel_cause(consultation);
    }
    return draft;
}

struct draft *explain_refusal(struct consultation *consultation, const struct driver_case *driver,
                              const struct refusal *refusal, int weight)
{
    enum fault_code code = refusal->fault.code;
    size_t known = consultation->drafts.count;
    struct draft *draft;
    if (refusal->kind == TOUCH_CONTROL) {
        draft =
            add_draft(consultation, F_KERNEL_DRIVER_REFUSES, BROKEN,
                      "the kernel's driver for %s turns down the driver's request", refusal->path);
        add_evidence(draft, "%s", refusal_text(draft->arena, refusal));
        advise(draft,
               code == FAULT_DENIED || code == FAULT_NOT_PERMITTED
                   ? "a sandbox or a security policy may forbid the request; try outside it"
                   : "the kernel does not have the driver that this library is built for, or has "
                     "another version of it; boot the vendor's kernel, or install a module and a "
                     "library that match");
        draft->is_guess = true;
    } else if (refusal->is_node) {
        draft = explain_refused_node(consultation, driver, refusal);
    } else if (code == FAULT_MISSING || code == FAULT_OTHER) {
        draft = explain_absent_file(consultation, driver, refusal);
    } else {
        draft = explain_denied_file(consultation, refusal);
    }
    draft->subject = refusal->path;
    if (weight < WEIGHT_CLEAR && consultation->drafts.count > known) {
        draft->finding.summary =
            arena_printf(draft->arena, "%s; this is probably why it fails", draft->finding.summary);
        draft->is_guess = true;
    }
    return draft;
}
