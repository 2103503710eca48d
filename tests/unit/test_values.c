/* From a driver's bytes to text and JSON, and back from JSON. */
#include "collect/opencl/session.h"
#include "formats/json/json_values.h"
#include "print/rows.h"
#include "unit.h"

static struct object *device_with(struct arena *arena, enum prop_id id, const void *bytes,
                                  size_t size)
{
    struct report *report = report_new(arena);
    struct object *device = &report_add_device(report, report_add_platform(report), false)->object;
    *answer_slot(arena, device, id) =
        decode(arena, &props[id], bytes, size, wire_size(props[id].wire));
    return device;
}

static void expect(struct arena *arena, enum prop_id id, const void *bytes, size_t size,
                   const char *raw, const char *human, const char *json)
{
    struct object *device = device_with(arena, id, bytes, size);
    assert_true(answer_fits(id, answer_of(device, id)));
    assert_string_equal(raw_text(arena, device, id), raw);
    assert_string_equal(human_text(arena, device, id), human);
    json_object *value = value_to_json(arena, device, id);
    assert_string_equal(json_object_to_json_string_ext(value, JSON_C_TO_STRING_PLAIN), json);
    assert_true(value_from_json(arena, device, id, value, answer_slot(arena, device, id)));
    assert_string_equal(raw_text(arena, device, id), raw);
    json_object_put(value);
}

#define EXPECT(row, type, values, ...)                                                             \
    expect(arena, P_CL_DEVICE_##row, (type[]){UNWRAP values}, sizeof((type[]){UNWRAP values}),     \
           __VA_ARGS__)
#define UNWRAP(...) __VA_ARGS__

TEST(numbers_keep_all_their_bits)
{
    EXPECT(GLOBAL_MEM_SIZE, cl_ulong, (UINT64_MAX), "18446744073709551615",
           "18446744073709551615 (16EiB)", "18446744073709551615");
    EXPECT(GLOBAL_MEM_SIZE, cl_ulong, (2090397696), "2090397696", "2090397696 (1.947GiB)",
           "2090397696");
    EXPECT(MAX_PARAMETER_SIZE, size_t, (1024), "1024", "1024", "1024");
    EXPECT(PRINTF_BUFFER_SIZE, size_t, (1 << 20), "1048576", "1048576 (1024KiB)", "1048576");
    EXPECT(MAX_WORK_ITEM_SIZES, size_t, (256, 4000000000, 1), "256 4000000000 1",
           "256x4000000000x1", "[256,4000000000,1]");
    EXPECT(CORE_TEMPERATURE_ALTERA, cl_int, (-5), "-5", "-5 C", "-5");
    EXPECT(MEM_BASE_ADDR_ALIGN, cl_uint, (1024), "1024", "1024 bits (128 bytes)", "1024");
    EXPECT(COMPUTE_UNITS_BITFIELD_ARM, cl_ulong, (0xC000000000000005), "13835058055282163717",
           "0, 2, 62-63", "13835058055282163717");
}

TEST(unknown_bits_and_values_are_shown)
{
    EXPECT(TYPE, cl_ulong, (0x100000006), "CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU | 0x100000000",
           "GPU, CPU, 0x100000000",
           "{\"raw\":4294967302,\"type\":[\"CL_DEVICE_TYPE_GPU\",\"CL_DEVICE_TYPE_CPU\","
           "\"0x100000000\"]}");
    EXPECT(LOCAL_MEM_TYPE, cl_uint, (7), "0x7", "0x7", "\"0x7\"");
    EXPECT(PARTITION_PROPERTIES, intptr_t, (0x1086, 0x9999),
           "CL_DEVICE_PARTITION_EQUALLY | by <unknown> (0x9999)", "equally, by <unknown> (0x9999)",
           "[\"CL_DEVICE_PARTITION_EQUALLY\",\"by <unknown> (0x9999)\"]");
}

TEST(structures_are_taken_apart)
{
    EXPECT(PCI_BUS_INFO_KHR, cl_uint, (1, 0xC1, 6, 0), "PCI-E, 0001:c1:06.0", "PCI-E, 0001:c1:06.0",
           "\"PCI-E, 0001:c1:06.0\"");
    EXPECT(TOPOLOGY_AMD, cl_uchar, (1, [21] = 0xC1, 0, 2), "PCI-E, 0000:c1:00.2",
           "PCI-E, 0000:c1:00.2", "\"PCI-E, 0000:c1:00.2\"");
    EXPECT(LUID_KHR, cl_uchar, (1, 2, 3, 4, 5, 6, 7, 0xFF), "0102-0304050607ff",
           "0102-0304050607ff", "\"0102-0304050607ff\"");
    EXPECT(NUMERIC_VERSION, cl_uint, (0xC01002), "0xc01002", "0xc01002 (3.1.2)",
           "{\" raw \":12587010,\"raw\":12587010,\"version\":\"3.1.2\"}");
    EXPECT(INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR, cl_bool, (0, 1, 0, 0, 0, 0),
           "unsigned_accelerated", "unsigned",
           "{\"raw\":2,\"capabilities\":[\"unsigned_accelerated\"]}");
    EXPECT(SPIRV_EXTENSIONS_KHR, const char *, ("SPV_a", "SPV_b"), "SPV_a SPV_b", "SPV_a, SPV_b",
           "[\"SPV_a\",\"SPV_b\"]");
    EXPECT(SIMULTANEOUS_INTEROPS_INTEL, cl_uint, (0x2008, 0x4014, 0, 0x2008, 0),
           "CL_GL_CONTEXT_KHR CL_CONTEXT_D3D10_DEVICE_KHR | CL_GL_CONTEXT_KHR", "GL D3D10, GL",
           "\"CL_GL_CONTEXT_KHR CL_CONTEXT_D3D10_DEVICE_KHR | CL_GL_CONTEXT_KHR\"");
}

TEST(a_repeated_name_has_one_key_with_its_highest_version)
{
    EXPECT(
        ILS_WITH_VERSION, cl_name_version, ({0x404000, "SPIR-V"}, {0x400000, "SPIR-V"}),
        "SPIR-V:0x404000 SPIR-V:0x400000", "SPIR-V:0x404000, SPIR-V:0x400000",
        "{\"SPIR-V\":{\"raw\":4210688,\"version\":\"1.4.0\",\"versions\":[\"1.4.0\",\"1.0.0\"]}}");
}

TEST(text_ends_at_its_size_or_its_nul)
{
    expect(arena, P_CL_DEVICE_NAME, "abcdef", 3, "abc", "abc", "\"abc\"");
    expect(arena, P_CL_DEVICE_NAME, "a\0b", 4, "a", "a", "\"a\"");
    expect(arena, P_CL_DEVICE_NAME, "", 0, "", "", "\"\"");
}

TEST(versions_come_only_from_version_strings)
{
    assert_int_equal(opencl_version("OpenCL 1.2 v1.r12p0"), 0x12);
    assert_int_equal(opencl_version("OpenCL 3.0"), 0x30);
    assert_int_equal(opencl_version("OpenCL "), 0x10);
    assert_int_equal(opencl_version("OpenCL 9"), 0x10);
    assert_int_equal(opencl_version("3.0"), 0x10);
}

MAIN(RUN(numbers_keep_all_their_bits), RUN(unknown_bits_and_values_are_shown),
     RUN(structures_are_taken_apart), RUN(a_repeated_name_has_one_key_with_its_highest_version),
     RUN(text_ends_at_its_size_or_its_nul), RUN(versions_come_only_from_version_strings))
