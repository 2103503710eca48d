/* A target as it really is. This holds secrets, so it is never saved; `struct application` is. */
#ifndef CLINFO_APPLICATION_TARGET_H
#define CLINFO_APPLICATION_TARGET_H

#include "conditions.h"
#include "usage.h"

#include "clinfo/application.h"
#include "clinfo/worker.h"

#define USUAL_PATH "PATH=/usr/local/bin:/usr/bin:/bin"

struct target {
    struct application *facts;
    struct conditions conditions;
    struct usage usage;
    double started_at; /* of a running process, by the calendar's clock; or 0 */
    /* This shell's variables that may be shown to it: all if it has our rights, and otherwise those
     * that its devices were seen to need. */
    string_list offered;
    string_list needed_by_shell; /* the latter */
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

/* enclosure.c */
struct enclosure find_enclosure(const struct host *host, const struct conditions *conditions);
/* The path at which this process sees what the target sees at `path`. */
const char *path_inside(struct arena *arena, const struct conditions *conditions, const char *path);

/* unit.c */
struct unit read_unit(const struct host *host, const struct target *target);

/* ---- Standing in for it ---- */

/* access.c: by owners, modes and ACLs. Sets the need's fault and file. */
void reason_about_need(const struct host *host, const struct target *target, struct need *need);

/* view.c */
/* Sets the facts' shell_view, shell_sight and needs. */
void look_from_shell(const struct isolation *isolation, struct application *facts);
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
/* The change to the system's copy; its `subject` is NULL if this is that copy, or there is none. */
struct adjustment change_to_system_copy(struct host *host, const char *library);
string_list bundled_libraries(struct host *host, const struct target *target);

/* search.c */
struct request request_for_sight(void);
bool is_a_gpu(const struct device *device);
struct sight sight_of(struct arena *arena, const struct trial *trial);
/* NAME=VALUE, for a change whose `wanted` still points into an environment. A copy would escape the
 * wiping of our variables. */
const char *entry_wanted(const struct adjustment *change);
enum way_of_seeing { BY_LISTING, BY_WATCHING, BY_KERNEL };
/* Lists the devices after these changes. */
struct trial trial_with(const struct isolation *isolation, const struct view *view,
                        const adjustment_list *changes, enum way_of_seeing way);
struct sight sight_as_it_is(const struct isolation *isolation, const struct view *view,
                            enum way_of_seeing way);
/* The fewest of the candidates that give the most; none if nothing gives more than `*sight`, which
 * becomes what they give. */
adjustment_list fewest_changes(const struct isolation *isolation, const struct view *view,
                               adjustment_list candidates, struct sight *sight);

/* differences.c */
/* In this shell: sets `offered` and `needed_by_shell`. */
void choose_offered(const struct isolation *isolation, struct target *target);
/* In this shell, as root: sets with_groups. */
void try_groups(const struct isolation *isolation, const struct target *target);
/* As the target: sets the sight, and the changes that improve it. */
void find_differences(const struct isolation *isolation, const struct target *target);
/* Where none was found, and the doctor has seen a kernel fail: the same, for running one. */
void find_differences_in_kernels(const struct isolation *isolation, const struct target *target,
                                 const struct machine *machine);
/* For a target that cannot be tried: sets the changes that are known to be able to matter. */
void suspect_differences(struct arena *arena, const struct target *target,
                         const string_list *shell_environment);

/* clash.c: as a target that failed and has no such difference, sets the clashing library. */
void find_clash(const struct isolation *isolation, const struct target *target);

/* limits.c */
void read_limits(struct arena *arena, const char *text, struct conditions *conditions);
struct adjustment lifting_of(struct arena *arena, const struct resource_limit *limit);

/* launcher.c */
struct setter find_setter(struct arena *arena, const string_list *launchers, const char *variable);
bool needs_root_to_replace(struct arena *arena, const char *path);

#endif
