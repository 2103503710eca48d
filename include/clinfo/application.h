/* The doctor's target, when that is a command, a process or a user: what it was seen to do, what it
 * can reach, and what gives it the devices that this shell has. Of its environment only what bears
 * on OpenCL is here, and of its arguments nothing.
 *
 * A text is NULL where that is said, and otherwise "" when it is not known. */
#ifndef CLINFO_APPLICATION_H
#define CLINFO_APPLICATION_H

#include "clinfo/program.h"

enum target_kind { TARGET_COMMAND, TARGET_PROCESS, TARGET_USER, TARGET_KIND_COUNT };

/* ---- Where it runs ---- */

struct account {
    const char *user; /* NULL when the uid has no name */
    const char *home;
    unsigned uid;
    string_list groups;
    bool is_shells;         /* the same uid as this shell */
    bool has_another_s_gid; /* as after setuid() alone */
};

enum enclosure_kind {
    ENCLOSURE_NONE,
    ENCLOSURE_MOUNTS, /* the same root, with mounts of its own */
    ENCLOSURE_CONTAINER,
    ENCLOSURE_FLATPAK,
    ENCLOSURE_SNAP,
    ENCLOSURE_KIND_COUNT
};

struct enclosure {
    enum enclosure_kind kind;
    const char *name; /* of the Flatpak, the snap or the container engine */
};

/* A systemd service. */
struct unit {
    const char *name; /* NULL when it is in none, or in this shell's */
    bool is_users;    /* of `systemctl --user` */
    bool private_devices;
    bool restricts_devices; /* by DevicePolicy= or DeviceAllow= */
    string_list allowed_devices;
};

/* ---- What it can reach, beside this shell ---- */

struct registered_driver {
    const char *file; /* or the variable that names it */
    const char *library;
    bool found;
    bool is_foreign; /* to clinfo */
    bool serves;     /* it gives this shell a device */
    bool serves_gpu;
};

struct view {
    bool known;
    const char *loader;    /* or NULL */
    bool loader_is_driver; /* one vendor's, which reads no .icd file */
    const char *directory; /* of .icd files, or NULL */
    const char *variable;  /* that names the directory, or NULL */
    bool directory_is_own; /* its loader was built to read another than the system's */
    bool directory_exists;
    bool directory_needs_root;
    LIST(struct registered_driver) drivers;
};

/* What a worker listed. */
struct sight {
    bool known;
    bool by_kernel; /* only the devices that ran one are here */
    string_list devices;
    unsigned gpus;
    string_list libraries; /* of the drivers that gave them */
    const char *failure;   /* a crash, a hang or the linker's complaint; or NULL */
};

enum need_kind { NEED_NODE, NEED_FILE, NEED_KIND_COUNT };

/* Something that this shell's devices depend on. */
struct need {
    enum need_kind kind;
    const char *path;
    bool used;          /* this shell's drivers were seen to open it */
    bool is_newer;      /* than the process */
    struct fault fault; /* for the target */
    bool tried;         /* the fault is from opening it, and not from reasoning */
    /* The file itself, or the folder above it that stands in the way, as it is for the target. */
    struct file_facts file;
};

/* ---- The differences that matter ---- */

/* From the least welcome as a fix to the most. */
enum adjustment_kind {
    ADJUST_LOADER,   /* from the file `subject` to the system's, `wanted` */
    ADJUST_VARIABLE, /* `subject` goes from `found` to `wanted` */
    ADJUST_LIMIT,    /* `subject` is its name in systemd, and `wanted` its option of ulimit */
    ADJUST_LIBRARY,  /* as ADJUST_LOADER */
    ADJUST_DRIVER,   /* the .icd file `subject`, which names `wanted`, is added */
    ADJUST_KIND_COUNT
};

/* Where a command's launcher sets a variable. The line itself may hold a secret. */
struct setter {
    const char *file;  /* or NULL */
    string_list lines; /* their numbers */
    bool whole_lines;  /* they do nothing else */
    bool needs_root;
};

struct adjustment {
    enum adjustment_kind kind;
    const char *subject;
    const char *found;
    const char *wanted;
    bool is_set; /* the target has the variable */
    bool unsets;
    bool is_secret;       /* so both values are left out */
    bool needs_root;      /* to replace the file */
    const char *variable; /* that leads to the library, or NULL */
    struct setter setter;
};
typedef LIST(struct adjustment) adjustment_list;

struct application {
    enum target_kind kind;
    const char *name; /* of the command's first word, the process or the user */
    unsigned pid;
    struct command_run *run; /* NULL but for a command */
    struct program program;
    struct account account;
    struct enclosure enclosure;
    struct unit unit;
    /* Why no driver was run in its conditions, or NULL. If none was, the rest of the report is of
     * this shell. */
    const char *untried;
    struct view view;
    struct view shell_view;
    struct sight sight;
    struct sight shell_sight;
    LIST(struct need) needs;
    struct sight with_groups; /* with the groups of the nodes that are closed to it */
    adjustment_list changes;  /* the fewest that were seen to help; if untried, the suspects */
    struct sight with_changes;
    const char *clashing_library; /* of the program's, beside which a driver fails; or NULL */
    struct sight with_clash;
};

/* Whether `a` has more GPUs than `b`, or as many and more devices. */
bool sees_more(const struct sight *a, const struct sight *b);

struct json_object;
struct json_object *application_to_json(const struct application *application);

/* ---- Examining one ---- */

/* One of the first three is set. */
struct target_choice {
    char *const *command; /* ends in NULL */
    int pid;
    const char *user;
    int command_output; /* the file that gets the command's standard output */
};

struct isolation;
struct request;
/* The report of what the target sees, with its diagnosis. NULL with the cause in *problem. */
struct report *examine_application(const struct target_choice *choice,
                                   const struct request *request, const struct isolation *isolation,
                                   const char **problem);

#endif
