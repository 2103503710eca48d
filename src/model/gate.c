/* Decides whether a query applies to a platform or a device. */
#include "clinfo/report.h"

#include <ctype.h>
#include <string.h>

unsigned opencl_version(const char *text)
{
    text += starts_with(text, "OpenCL ") ? strlen("OpenCL ") : strlen(text);
    if (!isdigit((unsigned char)text[0]) || text[1] != '.' || !isdigit((unsigned char)text[2]))
        return 0x10;
    return (unsigned)(text[0] - '0') << 4 | (unsigned)(text[2] - '0');
}

static enum prop_id version_row(enum scope scope)
{
    return scope == SCOPE_PLATFORM ? P_CL_PLATFORM_VERSION : P_CL_DEVICE_VERSION;
}

static enum prop_id extensions_row(enum scope scope)
{
    return scope == SCOPE_PLATFORM ? P_CL_PLATFORM_EXTENSIONS : P_CL_DEVICE_EXTENSIONS;
}

unsigned object_version(const struct object *object)
{
    return opencl_version(text_of(object, version_row(object->scope), ""));
}

static unsigned platform_version(const struct object *device)
{
    const struct answer *version = device->platform_version;
    return opencl_version(version->text_count ? version->texts[0] : "");
}

bool has_extension(const struct object *object, const char *name)
{
    return has_word(text_of(object, extensions_row(object->scope), ""), name);
}

size_t gate_inputs(enum prop_id id, enum prop_id inputs[4])
{
    const struct gate *gate = &props[id].gate;
    size_t count = 0;
    if (gate->version || gate->before)
        inputs[count++] = version_row(prop_scope(id));
    if (gate->extensions[0] || (props[id].names && props[id].names->extra_extension))
        inputs[count++] = extensions_row(prop_scope(id));
    if (gate->extension_version)
        inputs[count++] = P_CL_DEVICE_EXTENSIONS_WITH_VERSION;
    if (gate->needs)
        inputs[count++] = gate->needs;
    if (props[id].valid_if)
        inputs[count++] = props[id].valid_if;
    return count;
}

static bool extension_reaches(const struct object *device, const char *name, uint64_t version)
{
    const struct answer *list = value_of(device, P_CL_DEVICE_EXTENSIONS_WITH_VERSION);
    for (size_t i = 0; list && i < list->count; i++)
        if (strcmp(list->texts[i], name) == 0)
            return list->numbers[i] >= version;
    return false;
}

static bool is_advertised(const struct object *object, const struct gate *gate)
{
    if (gate->version && object_version(object) >= gate->version)
        return true;
    for (size_t i = 0; i < COUNT_OF(gate->extensions) && gate->extensions[i]; i++)
        if (has_extension(object, gate->extensions[i]))
            return !gate->extension_version ||
                   extension_reaches(object, gate->extensions[i], gate->extension_version);
    return !gate->version && !gate->extensions[0];
}

static bool is_open(const struct object *object, const struct gate *gate)
{
    uint64_t bits = gate->needs_bits ? gate->needs_bits : UINT64_MAX;
    return (!gate->needs || (number_of(object, gate->needs, 0) & bits)) &&
           (!gate->platform_version || platform_version(object) >= gate->platform_version) &&
           (!gate->before || object_version(object) < gate->before) && is_advertised(object, gate);
}

enum gate_state gate_of(const struct object *object, enum prop_id id)
{
    enum prop_id inputs[4];
    for (size_t i = gate_inputs(id, inputs); i--;) {
        /* Files leave out the inputs that do not apply, and those have gates of their own. */
        const struct answer *input = answer_of(object, inputs[i]);
        bool unknown =
            input->state == ANSWER_NOT_ASKED || (input->cut && !is_open(object, &props[id].gate));
        if (unknown && is_open(object, &props[inputs[i]].gate))
            return GATE_UNKNOWN;
    }
    if (props[id].gate.platform_version && object->platform_version->state == ANSWER_NOT_ASKED)
        return GATE_UNKNOWN;
    return is_open(object, &props[id].gate) ? GATE_OPEN : GATE_SHUT;
}

enum answer_state state_of(const struct object *object, enum prop_id id)
{
    const struct answer *answer = answer_of(object, id);
    if (!answer->forced && (answer->state != ANSWER_NOT_ASKED || gate_of(object, id) != GATE_SHUT))
        return answer->state;
    enum prop_id inputs[4];
    for (size_t i = gate_inputs(id, inputs); i--;) {
        const struct answer *input = answer_of(object, inputs[i]);
        if (answer_failed(input) && !input->forced)
            return ANSWER_NOT_ASKED;
    }
    return ANSWER_NOT_APPLICABLE;
}

enum prop_id row_in_force(const struct object *object, enum prop_id id)
{
    return state_of(object, id) == ANSWER_NOT_APPLICABLE ? prop_twin(id) : id;
}
