/* Examines a target: reads it, looks from this shell and from its place, and then runs the whole
 * doctor as the target, or as this shell where that would not be safe. */
#include "../../../os/posix/system.h"
#include "differences.h"

#include "clinfo/schedulers.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

struct examination {
    struct target target;
    const struct request *request;
    const struct isolation *isolation;
    doctor_function *doctor;
    string_list offered; /* the variables that the target may be given */
};

static struct report *look(void *context)
{
    struct examination *examination = context;
    struct host *host = examination->isolation->host;
    struct report *report = report_new(host->arena);
    look_from_target(host, &examination->target);
    report->application = examination->target.facts;
    return report;
}

static struct report *gather_for(const struct examination *examination,
                                 const struct isolation *isolation)
{
    struct report *report = gather(examination->request, isolation);
    if (report)
        report->application = examination->target.facts;
    return report;
}

static struct report *diagnose_as_target(void *context)
{
    const struct examination *examination = context;
    const struct target *target = &examination->target;
    struct host host = host_of_target(examination->isolation->host, target);
    struct isolation isolation = *examination->isolation;
    isolation.host = &host;
    host.loader = target->facts->program.loader;
    EACH(limit, target->conditions.limits)
        LIST_ADD(host.arena, isolation.circumstances.limits, *limit);
    note_own_libraries(&host, target);
    struct stand_in stand_ins[ACTOR_COUNT] = {
        [ACTOR_EXAMINED] = {&isolation,
                            list_differences(&isolation, target, &examination->offered)}};
    struct report *report = gather_for(examination, &isolation);
    if (report)
        examination->doctor(report, stand_ins);
    return report;
}

/* One that shares this shell's control groups shares its job too, whatever its variables say. */
static const char *scheduler_of_target(const struct host *host, const struct target *target)
{
    const char *ours = read_proc(host->arena, getpid(), "cgroup");
    const char *its =
        target->facts->kind == TARGET_PROCESS ? control_groups_of(host, target->facts->pid) : ours;
    bool is_here = strcmp(its, ours) == 0;
    const char *name = scheduler_of(&target->conditions.environment, is_here ? NULL : its);
    return name || !is_here ? name : inspect_system(host).scheduler;
}

static void look_around(struct examination *examination)
{
    struct host *host = examination->isolation->host;
    struct target *target = &examination->target;
    struct application *facts = target->facts;
    facts->account = describe_account(host, &target->conditions.identity);
    facts->enclosure = find_enclosure(host, target);
    facts->scheduler = scheduler_of_target(host, target);
    if (facts->kind == TARGET_PROCESS)
        read_unit(host, target);
    look_from_shell(examination->isolation, facts);
    EACH(need, facts->needs)
        reason_about_need(host, target, need);
    const char *problem = NULL;
    const struct report *seen =
        target->conditions.closed
            ? NULL
            : as_target(host, &target->conditions, TO_LOOK, look, examination, &problem);
    if (seen)
        *facts = *seen->application;
    else
        describe_program(host, target);
}

/* The fix is for this shell's user to read and to run. The account could trust its own files, which
 * that user must not register for all. */
static void take_back(struct host *host, struct report *report)
{
    struct system_facts ours = inspect_system(host);
    struct system_facts *system = &report->machine->system;
    system->is_root = ours.is_root;
    system->lacks_sudo = ours.lacks_sudo;
    system->has_doas = ours.has_doas;
    if (!report->application->account.is_this_shells)
        EACH(driver, report->machine->drivers)
            driver->trusted &= driver->origin == ORIGIN_REGISTERED ||
                               (driver->path && is_safe_to_load(host, driver->path));
}

/* Runs the experiments that need this shell's rights or variables. */
static void diagnose_as_shell(struct examination *examination, struct report *report,
                              bool has_other_rights)
{
    const struct isolation *isolation = examination->isolation;
    struct target *target = &examination->target;
    struct host clean_host = *isolation->host;
    struct host bare_host = *isolation->host;
    struct isolation clean = *isolation;
    struct isolation bare = *isolation;
    struct stand_in stand_ins[ACTOR_COUNT] = {0};
    clean.host = &clean_host;
    clean_host.environment = clean_environment(isolation->host);
    bare.host = &bare_host;
    bare.identity = &target->conditions.identity;
    bare_host.environment = within_this_job(&bare_host, split(bare_host.arena, USUAL_PATH, " "));
    if (report->application->scheduler)
        bare_host.environment =
            with_gpus_of(bare_host.arena, &bare_host.environment, &target->conditions.environment);
    target->facts = report->application;
    if (!report->machine)
        stand_ins[ACTOR_EXAMINED].isolation = isolation;
    if (has_other_rights && !target->conditions.closed)
        stand_ins[ACTOR_CLEAN_SHELL] =
            (struct stand_in){&clean, list_shells_variables(isolation->host, target)};
    if (geteuid() == 0 && target->facts->enclosure.kind < ENCLOSURE_CONTAINER)
        stand_ins[ACTOR_BARE_ACCOUNT].isolation = &bare;
    target->facts->own_settings = list_own_settings(isolation->host, target);
    examination->doctor(report, stand_ins);
}

static struct report *examine(struct examination *examination)
{
    struct host *host = examination->isolation->host;
    struct target *target = &examination->target;
    struct application *facts = target->facts;
    look_around(examination);
    bool never_asked =
        facts->run && (facts->program.use == USE_NONE || facts->program.use == USE_LOADED);
    facts->untried = never_asked ? "it did not ask for OpenCL" : why_not_try(host->arena, target);
    bool has_other_rights = facts->untried || !has_our_rights(host->arena, &target->conditions);
    examination->offered = has_other_rights
                               ? within_this_job(host, split(host->arena, USUAL_PATH, " "))
                               : host->environment;
    struct report *report = facts->untried
                                ? NULL
                                : as_target(host, &target->conditions, TO_TRY, diagnose_as_target,
                                            examination, &facts->untried);
    if (report && report->machine) {
        take_back(host, report);
    } else {
        facts->suspects = never_asked ? (action_list){0} : list_suspects(host, target);
        report = gather_for(examination, examination->isolation);
    }
    if (report)
        diagnose_as_shell(examination, report, has_other_rights);
    return report;
}

struct report *examine_application(const struct target_choice *choice,
                                   const struct request *request, const struct isolation *isolation,
                                   doctor_function *doctor, const char **problem)
{
    struct host *host = isolation->host;
    struct examination examination = {.request = request, .isolation = isolation, .doctor = doctor};
    struct target *target = &examination.target;
    target->facts = arena_array(host->arena, 1, sizeof *target->facts);
    keep_child_statuses();
    *problem = choice->command ? run_target_command(host, choice, target)
               : choice->user  ? read_target_user(host, choice->user, target)
                               : read_target_process(host, choice->pid, target);
    struct report *report = *problem ? NULL : examine(&examination);
    if (!report && !*problem)
        *problem = arena_printf(host->arena, "cannot start a process for the drivers: %s",
                                strerror(errno));
    release_conditions(&target->conditions);
    return report;
}
