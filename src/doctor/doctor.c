/* The doctor's loop: ask the rules, find out what they want, and ask again. */
#include "internal.h"

#include <string.h>

/* Each round learns something, and a bisection takes a round for each halving. */
enum { MOST_ROUNDS = 96 };

struct request doctor_request(void)
{
    struct request request = {0};
    for (enum scope scope = SCOPE_PLATFORM; scope <= SCOPE_ROOT; scope++)
        request_want_scope(&request, scope, WANT_ASKED);
    request_want_null_calls(&request);
    return request;
}

static struct machine *survey(struct report *report, struct host *host)
{
    struct machine *machine = arena_array(host->arena, 1, sizeof *machine);
    for (size_t i = 0; i < known_variable_count; i++) {
        const char *value = variable_in(&host->environment, known_variables[i].name);
        if (value)
            LIST_ADD(host->arena, machine->variables,
                     (struct variable){known_variables[i].name, value});
    }
    machine->variable_count = (unsigned)host->environment.count;
    struct registry registry = name_drivers(report, host);
    survey_machine(host, &registry, machine);
    machine->as_found = outcome_of(host->arena, report, machine);
    return machine;
}

static void find_out(const struct wants *wants, struct machine *machine,
                     const struct isolation *isolation)
{
    run_experiments(wants, machine, isolation);
    EACH(index, wants->drivers) {
        examine_driver(isolation->host, &machine->drivers.items[*index]);
        machine->drivers.items[*index].examined = true;
    }
    if (wants->kernel_log)
        read_kernel_log(isolation->host, machine);
    if (wants->package_index)
        read_package_index(isolation->host, machine);
    machine->kernel_log.asked |= wants->kernel_log;
    machine->packages.asked |= wants->package_index;
}

static repair_list diagnose_in(int rounds, struct report *report, const struct isolation *isolation)
{
    struct machine *machine = report->machine = survey(report, isolation->host);
    machine->timeout_ms = (unsigned)isolation->timeout_ms;
    bool more = true;
    for (int round = 0; more && round < rounds && !signal_is_pending(); round++) {
        struct arena scratch = {0};
        struct consultation consultation = consult(&scratch, report, true);
        more = wants_anything(&consultation);
        find_out(&consultation.wants, machine, isolation);
        arena_free(&scratch);
    }
    end_progress(machine, isolation);
    /* The last word is the one that the saved report would get. */
    repair_list repairs = {0};
    struct consultation consultation = consult(report->arena, report, false);
    report->diagnosis = conclude(&consultation, &repairs);
    report->host = summarize_host(&consultation);
    return repairs;
}

repair_list diagnose(struct report *report, const struct isolation *isolation)
{
    return diagnose_in(MOST_ROUNDS, report, isolation);
}

void diagnose_unasked(struct report *report, const struct isolation *isolation)
{
    bool hung = false;
    EACH(failure, report->failures)
        hung |= failure->kind == FAILURE_TIMEOUT;
    diagnose_in(hung ? 0 : MOST_ROUNDS, report, isolation);
}

void diagnose_file(struct report *report)
{
    if (report->diagnosis && !report->machine && !report->application)
        return;
    struct consultation consultation = consult(report->arena, report, false);
    report->diagnosis = conclude(&consultation, &(repair_list){0});
}

void describe_host(struct report *report, struct host *host)
{
    struct report surveyed = *report;
    surveyed.machine = survey(&surveyed, host);
    struct consultation consultation = open_consultation(report->arena, &surveyed, false);
    report->host = summarize_host(&consultation);
}

const char *plain_cause(const struct diagnosis *diagnosis)
{
    for (size_t i = 0; diagnosis->findings.count && i < FINDING_COUNT; i++)
        if (strcmp(finding_kinds[i].id, diagnosis->findings.items[0].id) == 0)
            return finding_kinds[i].cause;
    return "the cause was not found";
}
