/* The property table against the registry's list, the installed headers and its own rules. */
#include "collect/opencl/session.h"
#include "unit.h"

#include <CL/cl_ext.h>

static const struct {
    const char *name;
    uint64_t value;
} header_values[] = {
#include "header_values.def"
};

static const struct {
    const char *name;
    unsigned id;
    const char *shape;
} registry[] = {
#define QUERY(name, id, shape) {#name, id, #shape},
#include "mock/queries.def"
};

static const char *shape_of(const struct prop *prop)
{
    static const char *const single[] = {
        [WIRE_TEXT] = "TEXT",      [WIRE_UINT] = "UINT", [WIRE_INT] = "UINT",
        [WIRE_ULONG] = "ULONG",    [WIRE_SIZE] = "SIZE", [WIRE_UUID] = "BYTES",
        [WIRE_LUID] = "BYTES",     [WIRE_PCI] = "UINTS", [WIRE_TOPOLOGY_AMD] = "BYTES",
        [WIRE_SIX_BOOLS] = "UINTS"};
    static const char *const arrays[] = {[WIRE_UINT] = "UINTS",
                                         [WIRE_INT] = "UINTS",
                                         [WIRE_ULONG] = "ULONGS",
                                         [WIRE_SIZE] = "SIZES",
                                         [WIRE_NAME_VERSION] = "NAME_VERSIONS",
                                         [WIRE_STRING_POINTER] = "STRINGS",
                                         [WIRE_QUEUE_FAMILY] = "QUEUE_FAMILIES"};
    if (prop->format == FORMAT_VERSION || prop->format == FORMAT_HANDLE ||
        prop->format == FORMAT_HANDLES)
        return prop->format == FORMAT_VERSION ? "VERSION" : "HANDLE";
    return prop->flags & PROP_ARRAY ? arrays[prop->wire] : single[prop->wire];
}

TEST(every_query_has_a_row_with_its_id_and_type)
{
    assert_int_equal(COUNT_OF(registry), 241 + 1); /* and the kernel's */
    for (size_t i = 0; i < COUNT_OF(registry); i++) {
        enum prop_id id = prop_named(registry[i].name);
        assert_in_range(id, 0, FIRST_ROOT_PROP - 1);
        assert_int_equal(props[id].id, registry[i].id);
        assert_string_equal(shape_of(&props[id]), registry[i].shape);
        assert_int_equal(prop_scope(id) == SCOPE_PLATFORM,
                         starts_with(registry[i].name, "CL_PLATFORM_"));
    }
}

static size_t agreements(const char *name, uint64_t value)
{
    for (size_t i = 0; name && i < COUNT_OF(header_values); i++) {
        if (strcmp(header_values[i].name, name) != 0)
            continue;
        if (header_values[i].value != value && (uint32_t)header_values[i].value != value)
            fail_msg("%s is %#llx in the headers", name,
                     (unsigned long long)header_values[i].value);
        return 1;
    }
    return 0;
}

TEST(ids_and_names_agree_with_the_headers)
{
    size_t rows = 0;
    size_t names = 0;
    for (const struct prop *prop = props; prop < props + PROP_COUNT; prop++) {
        rows += agreements(prop->name, prop->id);
        agreements(prop->alias, prop->id);
        for (const struct name *name = prop->names ? prop->names->list : NULL; name && name->symbol;
             name++)
            names += agreements(name->symbol, name->value);
    }
    assert_true(rows > 150 && names > 100);
}

TEST(each_error_code_has_the_name_that_the_headers_give)
{
    static const struct {
        const char *name;
        int code;
    } errors[] = {
#include "header_errors.def"
    };
    assert_true(COUNT_OF(errors) > 50);
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        assert_string_equal(opencl_error_name(errors[i].code), errors[i].name);
}

TEST(layouts_agree_with_the_headers)
{
    assert_int_equal(wire_size(WIRE_NAME_VERSION), sizeof(cl_name_version));
    assert_int_equal(wire_size(WIRE_UUID), CL_UUID_SIZE_KHR);
    assert_int_equal(wire_size(WIRE_LUID), CL_LUID_SIZE_KHR);
    assert_int_equal(wire_size(WIRE_SIZE), sizeof(cl_device_partition_property));
    assert_int_equal(wire_size(WIRE_PCI), sizeof(cl_device_pci_bus_info_khr));
    assert_int_equal(wire_size(WIRE_QUEUE_FAMILY), sizeof(cl_queue_family_properties_intel));
    assert_int_equal(wire_size(WIRE_SIX_BOOLS),
                     sizeof(cl_device_integer_dot_product_acceleration_properties_khr));
}

TEST(a_gate_reads_only_rows_that_are_asked_before_it)
{
    for (enum prop_id id = 0; id < PROP_COUNT; id++) {
        enum prop_id inputs[4];
        assert_true(props[id].gate.needs < id || !props[id].gate.needs);
        assert_true(props[id].valid_if < id || !props[id].valid_if);
        for (size_t i = gate_inputs(id, inputs); i--;)
            assert_int_equal(prop_scope(inputs[i]), prop_scope(id));
    }
}

TEST(rows_are_complete)
{
    enum join open = JOIN_NONE;
    for (enum prop_id id = 0; id < PROP_COUNT; id++) {
        const struct prop *prop = &props[id];
        open = prop->label ? prop->join : open;
        if (!prop_is_query(id))
            continue;
        assert_true(prop->label || open);
        assert_int_equal(prop_named(prop->name), id);
        if (id < FIRST_ROOT_PROP)
            assert_int_equal(prop_typed(prop_short_name(arena, id)), id);
        if (prop->format == FORMAT_BITS || prop->format == FORMAT_BIT_TABLE ||
            prop->format == FORMAT_BIT_SETS)
            assert_non_null(prop->names->json_key);
    }
}

MAIN(RUN(every_query_has_a_row_with_its_id_and_type), RUN(ids_and_names_agree_with_the_headers),
     RUN(each_error_code_has_the_name_that_the_headers_give), RUN(layouts_agree_with_the_headers),
     RUN(a_gate_reads_only_rows_that_are_asked_before_it), RUN(rows_are_complete))
