/* A target as it really is. This holds secrets, so it is never saved; `struct application` is. */
#ifndef CLINFO_APPLICATION_TARGET_H
#define CLINFO_APPLICATION_TARGET_H

#include "conditions.h"
#include "usage.h"

#include "clinfo/examine.h"

#define USUAL_PATH "PATH=/usr/local/bin:/usr/bin:/bin"

struct target {
    struct application *facts;
    struct conditions conditions;
    struct usage usage;
    string_list settings_files; /* that its unit names with EnvironmentFile= */
    LIST(struct unit) slices;   /* those above its unit */
    double started_at;          /* of a running process, by the calendar's clock; or 0 */
};

/* ---- Reading a target. Each returns NULL, or why there is no such target. ---- */

const char *run_target_command(struct host *host, const struct target_choice *choice,
                               struct target *target);
const char *read_target_process(struct host *host, pid_t pid, struct target *target);
const char *read_target_user(struct host *host, const char *name, struct target *target);

/* variables.c: with what setenv() has changed since the start, if that can be read. `folder` is its
 * own in /proc. False if not even the first can. */
bool read_environment(struct arena *arena, const char *folder, string_list *environment);

/* account.c */
struct account describe_account(const struct host *host, const struct identity *identity);
bool identity_has_group(const struct identity *identity, unsigned gid);
/* An environment that is made afresh keeps to the GPUs that a scheduler gave this shell. */
string_list within_this_job(const struct host *host, string_list environment);

/* enclosure.c */
struct enclosure find_enclosure(const struct host *host, const struct target *target);
/* The path at which this process sees what the target sees at `path`. */
const char *path_inside(struct arena *arena, const struct conditions *conditions, const char *path);

/* service.c */
struct service {
    const char *name;
    bool is_users;
    string_list slices;
};
/* Its name is NULL if the process is in none, in this shell's, or in one that only started it. */
struct service service_of(const struct host *host, const struct application *process);
/* Whether the service's first process is another program, of another account. */
bool is_run_for_another(const struct host *host, unsigned pid, const char *service);
const char *control_groups_of(const struct host *host, unsigned pid);

/* unit.c: sets the facts' unit, and adds the files that may set its variables. */
void read_unit(const struct host *host, struct target *target);

/* ---- Standing in for it ---- */

/* access.c: by owners, modes and ACLs. Sets the need's fault and file. */
void reason_about_need(const struct host *host, const struct target *target, struct need *need);

/* view.c */
/* Sets the facts' shell_view, in_shell and needs. */
void look_from_shell(const struct isolation *isolation, struct application *facts);
/* Lists the devices in a worker that is watched. */
struct trial watch_listing(const struct isolation *isolation, struct setup setup);
/* As the target: sets the facts' view, and tries its needs. */
void look_from_target(struct host *host, const struct target *target);
/* A host with the target's environment, loader and bundled libraries. */
struct host host_of_target(struct host *host, const struct target *target);

/* program.c */
/* Sets the facts' program, once the view and the needs are known. */
void describe_program(struct host *host, const struct target *target);

/* libraries.c */
/* These cannot be loaded into a running worker. */
bool is_part_of_the_runtime(const char *name);
/* A folder may stand for the machine, but a real program's linker knows nothing of it. */
struct host without_root(const struct host *host);
/* Without the .. that $ORIGIN brings. The file itself may still be a link. */
const char *without_detours(struct arena *arena, const char *path);
string_list bundled_libraries(struct host *host, const struct target *target);

/* limits.c */
void read_limits(struct arena *arena, const char *text, struct conditions *conditions);

#endif
