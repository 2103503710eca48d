/* Decides what makes a difference. */
#include "clinfo/check.h"
#include "clinfo/profile.h"

#include <string.h>

static const struct {
    const char *name;
    enum aspect aspect;
} aspect_names[] = {{"failures", ASPECT_FAILURES},
                    {"self-test", ASPECT_SELF_TEST},
                    {"bench", ASPECT_BENCH},
                    {"host", ASPECT_HOST}};

/* What tells one card from another of its kind. */
static bool is_identity(enum prop_id id)
{
    return (props[id].flags & PROP_IDENTIFYING) || props[id].format == FORMAT_PCI ||
           id == P_CL_DEVICE_PCI_BUS_ID_NV || id == P_CL_DEVICE_PCI_SLOT_ID_NV ||
           id == P_CL_DEVICE_PCI_DOMAIN_ID_NV || id == P_CL_DEVICE_NODE_MASK_KHR;
}

struct focus focus_on_everything(const struct request *request, bool one_machine)
{
    struct focus focus = {.request = request, .one_machine = one_machine, .aspects = ~0U};
    for (enum prop_id id = 0; id < PROP_COUNT; id++)
        focus.rows[id] = prop_is_query(id) && (one_machine || !is_identity(id)) &&
                         !(props[id].flags & (PROP_VOLATILE | PROP_OBSCURE));
    focus.rows[P_IMAGE_FORMATS] = true;
    return focus;
}

void focus_on_rows(struct focus *focus, const enum prop_id *ids, size_t count)
{
    memset(focus->rows, 0, sizeof focus->rows);
    focus->aspects = ASPECT_HOST;
    focus->rows_are_named = true;
    for (size_t i = 0; i < count; i++)
        focus->rows[ids[i]] = focus->rows[prop_twin(ids[i])] = true;
}

static void ignore_row(struct focus *focus, enum prop_id ignored)
{
    focus->rows[ignored] = focus->rows[prop_twin(ignored)] = false;
    for (enum prop_id id = 0; id < PROP_COUNT; id++)
        if (props[id].ordered_by && props[id].ordered_by == ignored)
            focus->rows[id] = false;
}

static bool ignore_name(struct arena *arena, struct focus *focus, const char *name)
{
    const char *spelled = prop_spelling(arena, name);
    for (size_t i = 0; i < COUNT_OF(aspect_names); i++) {
        if (strcmp(spelled, prop_spelling(arena, aspect_names[i].name)) == 0) {
            focus->aspects &= ~(unsigned)aspect_names[i].aspect;
            return true;
        }
    }
    if (strcmp(spelled, "IDENTITY") == 0) {
        for (enum prop_id id = 0; id < PROP_COUNT; id++)
            focus->rows[id] &= !is_identity(id);
        return true;
    }
    enum prop_id id =
        strcmp(spelled, props[P_IMAGE_FORMATS].name) == 0 ? P_IMAGE_FORMATS : prop_typed(name);
    if (id != PROP_COUNT)
        ignore_row(focus, id);
    return id != PROP_COUNT;
}

const char *focus_ignore(struct arena *arena, struct focus *focus, const char *names)
{
    string_list list = split(arena, names, ", \t");
    if (!list.count)
        return "--ignore needs a property; --list-props names them";
    EACH(name, list)
        if (!ignore_name(arena, focus, *name))
            return arena_printf(arena, "--ignore: %s", unknown_property_text(arena, *name));
    return NULL;
}

bool focus_has_scope(const struct focus *focus, enum scope scope)
{
    EACH_PROP_OF(id, scope)
        if (focus->rows[id])
            return true;
    return false;
}
