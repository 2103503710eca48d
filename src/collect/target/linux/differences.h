/* How a target differs from this shell, as actions that would undo that. */
#ifndef CLINFO_TARGET_DIFFERENCES_H
#define CLINFO_TARGET_DIFFERENCES_H

#include "target.h"

/* differences.c */
/* As the target. `offered` is the environment that it may be given. Sets the facts' counts. */
action_list list_differences(const struct isolation *isolation, const struct target *target,
                             const string_list *offered);
/* This shell's environment with only what says who it is; and the actions that bring the rest back,
 * whose counts it sets. */
string_list clean_environment(const struct host *host);
action_list list_shells_variables(const struct host *host, const struct target *target);
/* For a target that cannot be tried: the differences that are known to be able to matter. */
action_list list_suspects(const struct host *host, const struct target *target);
action_list list_own_settings(const struct host *host, const struct target *target);

/* libraries.c */
/* The link to the system's copy; of no kind if this is that copy, or there is none. */
struct action link_to_system_copy(struct host *host, const char *library);
struct action link_in_place(struct arena *arena, enum action_kind kind, const char *path,
                            const char *copy);
/* Sets the facts' own_folders and early_libraries. */
void note_own_libraries(struct host *host, const struct target *target);

/* launcher.c */
struct script_line find_setter(struct arena *arena, const struct target *target,
                               const char *variable);

#endif
