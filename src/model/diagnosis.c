/* What a diagnosis comes to. */
#include "clinfo/report.h"

const char *const check_result_names[CHECK_RESULT_COUNT] = {"not tried", "passed", "failed",
                                                            "fact"};
const char *const health_names[HEALTH_COUNT] = {"unknown", "sound", "broken"};

size_t count_findings(const struct diagnosis *diagnosis, enum severity severity)
{
    size_t count = 0;
    EACH(finding, diagnosis->findings)
        count += finding->severity == severity;
    return count;
}

void settle_health(struct diagnosis *diagnosis)
{
    if (diagnosis->ran_no_kernel && !diagnosis->doubt)
        diagnosis->doubt = "no kernel was run";
    diagnosis->health = count_findings(diagnosis, SEVERITY_ERROR) ? HEALTH_BROKEN
                        : diagnosis->doubt                        ? HEALTH_UNKNOWN
                                                                  : HEALTH_SOUND;
    if (diagnosis->health != HEALTH_UNKNOWN)
        diagnosis->doubt = NULL;
}

const char *diagnosis_verdict(struct arena *arena, const struct diagnosis *diagnosis)
{
    size_t errors = count_findings(diagnosis, SEVERITY_ERROR);
    size_t warnings = count_findings(diagnosis, SEVERITY_WARNING);
    const char *counts = arena_printf(arena, "%zu error%s, %zu warning%s.", errors, plural(errors),
                                      warnings, plural(warnings));
    if (diagnosis->health == HEALTH_UNKNOWN)
        return arena_printf(arena, "%s%sclinfo could not tell whether it works: %s.",
                            warnings ? counts : "", warnings ? " " : "", diagnosis->doubt);
    return errors || warnings ? counts : "No problems found.";
}
