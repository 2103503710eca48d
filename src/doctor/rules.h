/* What the rules share. A rule reads the evidence and opens a lead: a finding, with a fix that may
 * be tried, whose severity is settled once all the fixes have been. */
#ifndef CLINFO_DOCTOR_RULES_H
#define CLINFO_DOCTOR_RULES_H

#include "evidence.h"

enum finding_id {
#define FINDING(name, id, cause) F_##name,
#include "findings.def"
#undef FINDING
};

enum stake {
    STAKE_HARMLESS, /* a note */
    STAKE_OPTIONAL, /* a note, or an error if it costs a GPU or the only device */
    STAKE_BROKEN,   /* a warning, or an error if it costs a device */
    STAKE_FATAL,    /* an error */
};

#define VENDOR_BIT(vendor) (1U << (vendor))

struct lead {
    struct finding finding;
    struct arena *arena;
    enum stake stake;
    unsigned vendors;  /* whose GPUs it keeps from working */
    bool needs_no_gpu; /* its driver could give a device on any machine */
    bool tentative;    /* dropped unless its fix is verified */
    bool to_try;
    struct setup setup; /* the fix, as a worker can try it */
    enum goal goal;
    struct edit edit; /* the fix, as --fix can apply it; or no path */
    bool gains_device;
    unsigned gained_vendors;
};

struct inquiry {
    const struct evidence *evidence;
    struct arena *arena;
    LIST(struct lead *) leads;
    size_t usable;     /* devices that work */
    unsigned served;   /* vendors of the GPUs among them */
    unsigned unserved; /* vendors of the machine's other GPUs */
};

/* leads.c */
struct lead *open_lead(struct inquiry *inquiry, enum finding_id id, enum stake stake,
                       const char *summary, ...) PRINTF_LIKE(4);
void add_evidence(struct lead *lead, const char *format, ...) PRINTF_LIKE(2);
void add_messages_of(struct lead *lead, const struct report *report);
void advise(struct lead *lead, const char *format, ...) PRINTF_LIKE(2);
/* A NULL command adds nothing. */
void add_command(struct lead *lead, const char *command);
void concerns(struct lead *lead, const struct driver *driver);
/* Prints the edit's commands, and has it tried, if there is anything to see. `replaced` is the
 * registration that it changes, or NULL. */
void fix_by_edit(struct inquiry *inquiry, struct lead *lead, struct edit edit,
                 const struct driver *replaced);
/* A NULL value unsets it. */
void fix_by_variable(struct lead *lead, const char *name, const char *value);
/* Vendors that a lead already accounts for. */
unsigned explained_vendors(const struct inquiry *inquiry, bool verified_only);
bool has_lead(const struct inquiry *inquiry, enum finding_id id);

/* devices.c */
bool is_usable(const struct device *device);
/* The vendor's bit, bit 0 for an unknown vendor, or nothing if it is not a GPU. */
unsigned gpu_bit(const struct device *device);
size_t usable_devices(const struct report *report);
/* Such as "2 x Mali-T628"; leaves out those that `known` has too, if that is not NULL. */
const char *devices_text(struct arena *arena, const struct platform *platform,
                         const struct report *known, unsigned *vendors);
const char *driver_state(const struct evidence *evidence, const struct driver *driver);
const char *loader_word(enum loader_kind kind);
/* The first installed driver of the family that this program could load, or NULL. */
const struct driver *installed(const struct evidence *evidence, enum family family);

/* proof.c: tries every fix that is still to be tried, and drops the tentative leads that fail. */
void prove(struct inquiry *inquiry, const struct isolation *isolation);

/* The rules, in the order in which they run. */
bool check_loader(struct inquiry *inquiry); /* false if there is no point in going on */
void check_variables(struct inquiry *inquiry);
void check_registrations(struct inquiry *inquiry);
void check_library(struct inquiry *inquiry, const struct driver *driver);
void check_failures(struct inquiry *inquiry);
void check_switches(struct inquiry *inquiry);
/* These see the proofs of the ones above. */
void check_loader_last(struct inquiry *inquiry);
void check_gpus(struct inquiry *inquiry);
bool check_kernel_side(struct inquiry *inquiry, const struct gpu_facts *facts);
bool check_vendor_limits(struct inquiry *inquiry, const struct gpu *gpu);
bool check_vendor_driver(struct inquiry *inquiry, const struct gpu_facts *facts);
void check_leftovers(struct inquiry *inquiry);

/* doctor.c */
enum severity severity_of(const struct inquiry *inquiry, const struct lead *lead);

/* A lead about one GPU. */
struct lead *open_gpu_lead(struct inquiry *inquiry, enum finding_id id, const struct gpu *gpu,
                           const char *summary);

#endif
