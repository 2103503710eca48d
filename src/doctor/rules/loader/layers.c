/* Rules about layers: libraries that the loader puts between every program and its drivers. */
#include "../rules.h"

static bool something_is_amiss(const struct consultation *consultation)
{
    bool amiss =
        consultation->now.failure_count || consultation->usable < consultation->now.devices.count;
    EACH(driver, consultation->drivers)
        amiss |= is_registered(driver) && !driver->listed &&
                 (driver->platform || (driver->alone && driver->alone->devices.count));
    return amiss;
}

/* With all the layers but one; or with none, for NULL. */
static struct variation without_layer(const struct consultation *consultation,
                                      const struct layer *left_out)
{
    struct arena *arena = consultation->arena;
    string_list others = {0};
    EACH(layer, consultation->machine->layers)
        if (left_out && layer != left_out && *layer->file.library)
            LIST_ADD(arena, others, layer->file.library);
    /* To ocl-icd, an empty value means the usual folder. */
    struct variation variation =
        with_variable(arena, (struct variation){0}, "OPENCL_LAYER_PATH=/dev/null");
    return with_variable(arena, variation,
                         others.count
                             ? arena_printf(arena, "OPENCL_LAYERS=%s", joined(arena, &others, ":"))
                             : "OPENCL_LAYERS");
}

static const struct outcome *mended_by(struct consultation *consultation,
                                       struct variation variation)
{
    const struct outcome *now = &consultation->now;
    const struct outcome *after =
        outcome_with(consultation, variation,
                     now->failure_count ? DEPTH_CALLS : depth_of_proof(consultation), false);
    return after && !after->death_count &&
                   (after->failure_count < now->failure_count || device_lacking(after, now))
               ? after
               : NULL;
}

static void remove_from_variable(const struct consultation *consultation, struct draft *draft,
                                 const struct layer *culprit)
{
    string_list others = {0};
    EACH(layer, consultation->machine->layers)
        if (layer != culprit && !layer->file.path)
            LIST_ADD(draft->arena, others, layer->file.library);
    draft->subject = "OPENCL_LAYERS";
    advise(draft, "take it out of OPENCL_LAYERS, here and wherever that is set");
    remedy_by_variable(draft, "OPENCL_LAYERS",
                       others.count ? joined(draft->arena, &others, ":") : NULL);
}

static struct draft *blame_layer(struct consultation *consultation, const struct layer *layer)
{
    if (!layer->file.path) {
        struct draft *draft = add_draft(consultation, F_VARIABLE_MISDIRECTS_LOADER, BROKEN,
                                        "OPENCL_LAYERS names a layer that breaks OpenCL");
        add_evidence(draft, "layer: %s", layer->file.library);
        remove_from_variable(consultation, draft, layer);
        return draft;
    }
    struct draft *draft =
        add_draft(consultation, F_LAYER_FAILS, BROKEN,
                  "the layer of %s breaks OpenCL in every program", layer->file.path);
    add_evidence(draft, "layer: %s", layer->file.library);
    advise(draft, "set its file aside, or upgrade the tool that installed it");
    if (layer->disable.path && layer->disable.kept_as) {
        draft->edit = layer->disable;
        draft->finding.commands = edit_commands(draft->arena, &layer->disable);
    }
    return draft;
}

static struct draft *blame_all_layers(struct consultation *consultation)
{
    struct draft *draft = add_draft(consultation, F_LAYER_FAILS, BROKEN,
                                    "more than one layer breaks OpenCL in every program");
    EACH(layer, consultation->machine->layers)
        add_evidence(draft, "layer: %s (%s)", layer->file.library,
                     layer->file.path ? layer->file.path : "OPENCL_LAYERS");
    advise(draft, "turn the layers off, and then remove or upgrade the tools that installed them");
    remedy_by_variable(draft, "OPENCL_LAYER_PATH", "/dev/null");
    remedy_by_variable(draft, "OPENCL_LAYERS", NULL);
    return draft;
}

void check_layers(struct consultation *consultation)
{
    const struct outcome *now = &consultation->now;
    const struct outcome *after =
        consultation->machine->layers.count && something_is_amiss(consultation)
            ? mended_by(consultation, without_layer(consultation, NULL))
            : NULL;
    if (!after)
        return;
    const struct layer *culprit = NULL;
    EACH(layer, consultation->machine->layers) {
        const struct outcome *without = mended_by(consultation, without_layer(consultation, layer));
        if (without && !culprit) {
            culprit = layer;
            after = without;
        }
    }
    struct draft *draft =
        culprit ? blame_layer(consultation, culprit) : blame_all_layers(consultation);
    if (now->failure)
        add_evidence(draft, "%s", now->failure);
    quote_output(draft, "printed", now->messages);
    if (!credit_gains(consultation, draft, after))
        draft->finding.outcome = "the failure goes";
    draft->goal = now->failure_count ? GOAL_NO_FAILURE : GOAL_DEVICE;
    draft->edit_suffices = draft->finding.verified = true;
    if (now->failure_count && (now->death_count || draft->gains_device))
        draft->gravity = FATAL;
    consultation->failures_explained = !after->failure_count;
    EACH(driver, consultation->drivers)
        EACH(platform, after->platforms)
            driver->explained |= consultation->failures_explained && platform->device_count &&
                                 (driver->platform || driver->failure ||
                                  (driver->alone && driver->alone->devices.count));
}
