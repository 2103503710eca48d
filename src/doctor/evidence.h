/* All that the rules may look at. Gathering it reads files and runs workers; the rules do neither.
 */
#ifndef CLINFO_DOCTOR_EVIDENCE_H
#define CLINFO_DOCTOR_EVIDENCE_H

#include "clinfo/doctor.h"
#include "knowledge.h"

enum origin {
    ORIGIN_REGISTERED,
    ORIGIN_WRONG_SUFFIX,     /* named by a file that the loader passes over */
    ORIGIN_UNREAD_DIRECTORY, /* named by an .icd file somewhere else */
    ORIGIN_DISABLED,         /* named by a file that was set aside on purpose, or by a variable */
    ORIGIN_SEARCH,           /* named by nothing */
};

struct missing_library {
    const char *name;
    const char *needed_by; /* NULL when it is loaded at run time */
    const char *found_at;  /* off the linker's path, or NULL */
};

struct driver {
    enum origin origin;
    struct icd_file file; /* its `path` is NULL for ORIGIN_SEARCH */
    enum family family;
    const char *path; /* of the library, or NULL if the name leads nowhere */
    const char *real_path;
    struct elf_facts elf;
    bool trusted;
    const struct driver *same_as;    /* an earlier one that is the same file */
    const struct platform *platform; /* in the machine's report */
    const struct failure *failure;   /* its first there */
    const struct report *alone;      /* from a worker that had only this driver */
    const struct driver *hidden_by;  /* it has a platform alone, and none after this one */
    const char *hidden_because;
    LIST(struct missing_library) missing;
    struct edit rewrite; /* of its own file, and the name to set that aside under */
    struct edit disable;
    struct edit addition; /* a new file that would register it; its `path` is NULL if none can */
};

struct gpu_facts {
    struct gpu gpu;
    LIST(struct device_node) nodes;
    bool small_bar;
};

struct variable {
    const struct known_variable *known;
    const char *value;
};

struct evidence {
    struct arena *arena;
    const struct report *report;
    struct system_facts system;
    enum distribution distribution;
    LIST(struct variable) variables;
    struct registry registry;
    LIST(struct loader_facts) loaders; /* every libOpenCL.so.1, in the linker's order */
    struct elf_facts first_loader_elf;
    LIST(struct driver) drivers;
    LIST(struct gpu_facts) gpus;
    /* Vendors' own files; each is NULL, false or empty where there is none. */
    const char *nvidia_kernel_version;
    bool has_nvidia_uvm;
    bool has_nvidia_compiler;
    bool has_kfd_topology;
    LIST(unsigned) kfd_targets; /* gfx_target_version of each GPU that the kernel offers to ROCm */
    const char *mali_gpu_info;
    const char *mali_kernel_version;
    bool has_mali_firmware;
    const char *board_compatible;
    bool boots_with_nomodeset;
    const char *android_driver;
    const char *unwritable_pocl_cache;
};

struct evidence gather_evidence(struct report *report, const struct isolation *isolation);
const char *variable_value(const struct evidence *evidence, const char *name);
/* A request that lists devices, and tells whose GPUs they are. */
struct request *listing_request(struct arena *arena);

/* drivers.c and hardware.c: the two large parts of gather_evidence(). */
void gather_drivers(struct evidence *evidence, const struct isolation *isolation);
void gather_hardware(struct evidence *evidence, struct host *host);

/* trials.c: loads each driver that shows nothing by itself, and then beside each of the others. */
void try_drivers(struct evidence *evidence, const struct isolation *isolation);

/* facts_json.c */
const char *host_facts_json(const struct evidence *evidence);

#endif
