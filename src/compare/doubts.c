/* Decides whether enough is known of a machine to call it equal to another. */
#include "internal.h"

/* Every full listing has these, in each form and version of clinfo. Other rows come and go with the
 * program that asked, so a file that lacks one is still a whole picture of its devices. */
static const enum prop_id basic_rows[] = {
    P_CL_DEVICE_NAME,      P_CL_DRIVER_VERSION,           P_CL_DEVICE_VERSION,
    P_CL_DEVICE_TYPE,      P_CL_DEVICE_MAX_COMPUTE_UNITS, P_CL_DEVICE_GLOBAL_MEM_SIZE,
    P_CL_DEVICE_EXTENSIONS};

static bool decides(const struct focus *focus, enum prop_id id)
{
    bool is_needed = focus->rows_are_named;
    for (size_t i = 0; i < COUNT_OF(basic_rows); i++)
        is_needed |= basic_rows[i] == id;
    return is_needed && focus->rows[id];
}

/* How much a profile gives of one row, over all its parts. */
struct coverage {
    bool has_gap; /* a part lacks the row */
    bool is_cut;  /* a part's value may go on */
    size_t letters;
};

static void cover(struct coverage *coverage, const struct part *part, enum prop_id id)
{
    const struct kept_answer *kept = kept_answer_of(part->traits, id);
    coverage->has_gap |= !kept && !value_of(&part->traits->object, prop_twin(id));
    coverage->is_cut |= kept && kept->answer.cut;
    for (size_t i = 0; kept && i < kept->answer.text_count; i++)
        for (const char *at = kept->answer.texts[i]; *at; at++)
            coverage->letters += *at != ' ';
}

static struct coverage coverage_of(const struct profile *profile, enum prop_id id)
{
    struct coverage coverage = {0};
    const part_list loader = {(struct part *)&profile->loader, 1};
    const part_list *parts = prop_scope(id) == SCOPE_DEVICE     ? &profile->devices
                             : prop_scope(id) == SCOPE_PLATFORM ? &profile->platforms
                                                                : &loader;
    EACH(part, *parts)
        cover(&coverage, part, id);
    return coverage;
}

void note_known_rows(struct known_rows *known, const struct focus *focus,
                     const struct profile *profile)
{
    for (enum prop_id id = 0; profile->devices.count && id < PROP_COUNT; id++) {
        if (!decides(focus, id))
            continue;
        struct coverage coverage = coverage_of(profile, id);
        known->has[id] |= !coverage.has_gap;
        if (coverage.letters > known->most_letters[id])
            known->most_letters[id] = coverage.letters;
    }
}

/* A row that nobody gives is missed only if the user named it, or if it is a device's last in a
 * text that was cut off. Many a paste ends with that row, so a value that may go on is missed only
 * if another machine's does. */
static string_list missed_rows(struct arena *arena, const struct focus *focus,
                               const struct known_rows *known, const struct profile *profile)
{
    string_list names = {0};
    for (enum prop_id id = 0; id < PROP_COUNT; id++) {
        if (!decides(focus, id))
            continue;
        struct coverage coverage = coverage_of(profile, id);
        bool is_expected = focus->rows_are_named || known->has[id] ||
                           (id == P_CL_DEVICE_EXTENSIONS && profile->is_cut);
        if (coverage.has_gap ? is_expected
                             : coverage.is_cut && coverage.letters < known->most_letters[id])
            LIST_ADD(arena, names, prop_short_name(arena, id));
    }
    return names;
}

const char *doubt_about(struct arena *arena, const struct focus *focus,
                        const struct known_rows *known, const struct profile *profile)
{
    bool may_have_more = profile_lacks_some(profile) && !focus->request->devices.count;
    /* That one machine has lost or gained its devices is an answer. */
    if (!profile->devices.count)
        return focus->one_machine && !may_have_more && !profile->omits_platforms
                   ? NULL
                   : "it shows no device";
    if (may_have_more)
        return "it may lack some of the machine's devices";
    string_list missed = missed_rows(arena, focus, known, profile);
    return missed.count ? arena_printf(arena, "it does not give %s", joined(arena, &missed, ", "))
                        : NULL;
}
