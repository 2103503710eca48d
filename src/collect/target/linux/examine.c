/* Examines a target: reads it, looks from this shell and from its place, and then runs the whole
 * doctor as the target, or as this shell where that would not be safe. */
#include "target.h"

#include "clinfo/doctor.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

struct examination {
    struct target target;
    const struct request *request;
    const struct isolation *isolation;
};

static struct report *diagnosed(const struct examination *examination,
                                const struct isolation *isolation)
{
    struct report *report = gather(examination->request, isolation);
    if (report) {
        report->application = examination->target.facts;
        diagnose(report, isolation);
    }
    return report;
}

static struct report *look(void *context)
{
    struct examination *examination = context;
    struct host *host = examination->isolation->host;
    struct report *report = report_new(host->arena);
    look_from_target(host, &examination->target);
    report->application = examination->target.facts;
    return report;
}

static struct report *stand_in(void *context)
{
    const struct examination *examination = context;
    const struct target *target = &examination->target;
    struct host host = host_of_target(examination->isolation->host, target);
    struct isolation isolation = *examination->isolation;
    isolation.host = &host;
    host.loader = target->facts->program.loader;
    EACH(limit, target->conditions.limits)
        LIST_ADD(host.arena, isolation.circumstances.limits, *limit);
    find_differences(&isolation, target);
    find_clash(&isolation, target);
    struct report *report = diagnosed(examination, &isolation);
    if (report)
        find_differences_in_kernels(&isolation, target, report->machine);
    return report;
}

static void look_around(struct examination *examination)
{
    struct host *host = examination->isolation->host;
    struct target *target = &examination->target;
    struct application *facts = target->facts;
    facts->account = describe_account(host, &target->conditions.identity);
    facts->enclosure = find_enclosure(host, &target->conditions);
    if (facts->kind == TARGET_PROCESS)
        facts->unit = read_unit(host, target);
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

/* The account could trust its own files. Whoever reads the fix must not register them for all. */
static struct report *with_our_trust(const struct host *host, struct report *report)
{
    if (report->machine && !report->application->account.is_shells)
        EACH(driver, report->machine->drivers)
            driver->trusted &= driver->origin == ORIGIN_REGISTERED ||
                               (driver->path && is_trusted(host, driver->path));
    diagnose_file(report);
    return report;
}

static struct report *examine(struct examination *examination)
{
    const struct isolation *isolation = examination->isolation;
    struct host *host = isolation->host;
    struct target *target = &examination->target;
    struct application *facts = target->facts;
    look_around(examination);
    if (facts->run && (facts->program.use == USE_NONE || facts->program.use == USE_LOADED)) {
        facts->untried = "it did not ask for OpenCL";
        return diagnosed(examination, isolation);
    }
    facts->untried = why_not_try(host->arena, target);
    choose_offered(isolation, target);
    try_groups(isolation, target);
    struct report *report = facts->untried ? NULL
                                           : as_target(host, &target->conditions, TO_TRY, stand_in,
                                                       examination, &facts->untried);
    if (report)
        return with_our_trust(host, report);
    suspect_differences(host->arena, target, &host->environment);
    return diagnosed(examination, isolation);
}

struct report *examine_application(const struct target_choice *choice,
                                   const struct request *request, const struct isolation *isolation,
                                   const char **problem)
{
    struct host *host = isolation->host;
    struct examination examination = {.request = request, .isolation = isolation};
    struct target *target = &examination.target;
    target->facts = arena_array(host->arena, 1, sizeof *target->facts);
    signal(SIGCHLD, SIG_DFL); /* inherited as ignored, it would lose the children's statuses */
    *problem = choice->command ? run_target_command(host, choice, target)
               : choice->user  ? read_target_user(host, choice->user, target)
                               : read_target_process(host, choice->pid, target);
    struct report *report = *problem ? NULL : examine(&examination);
    if (!report && !*problem)
        *problem = arena_printf(host->arena, "cannot start a worker: %s", strerror(errno));
    release_conditions(&target->conditions);
    return report;
}
