/* Whether a row is still to be asked, and whether now. */
#include "session.h"

/* After a hang, the same call on the driver's other devices and any call on the same device are
 * the likeliest to hang too. They go last, and all at once, so that they share one time limit. */
static bool is_deferred(const struct session *session, struct place place)
{
    EACH(hang, session->hangs)
        if (session->deferring && hang->platform == place.platform &&
            (hang->item == place.item || prop_scope(place.item) == SCOPE_ROOT ||
             (hang->device == place.device && place.device != NOWHERE)))
            return true;
    return false;
}

static const struct object *object_of(const struct session *session, const struct queried *queried,
                                      enum prop_id id)
{
    return prop_scope(id) == SCOPE_ROOT ? &session->report->root
                                        : owner_of(queried->platform, queried->device, id);
}

bool begin_if_due(struct session *session, struct caller *caller, const struct queried *queried,
                  enum prop_id id)
{
    const struct object *object = object_of(session, queried, id);
    if (!session->request->wants[id] || answer_of(object, id)->state != ANSWER_NOT_ASKED)
        return false;
    enum gate_state gate = gate_of(object, id);
    if (gate == GATE_UNKNOWN ||
        (gate == GATE_SHUT &&
         (session->request->breadth == BREADTH_ADVERTISED || !prop_is_query(id))))
        return false;
    struct place place = place_of(queried->platform, queried->device, (int)id);
    place.forced = gate == GATE_SHUT;
    if (is_deferred(session, place) || (place.offline && !(props[id].flags & PROP_OFFLINE)) ||
        (queried->platform && queried->platform->abandoned))
        return false;
    caller_begin(caller, place);
    return true;
}
