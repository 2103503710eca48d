/* The names of well-known extensions and features, by which a mistyped one is recognised. The list
 * need not be whole: a name that is near to none of these is taken as it is. */
#include "parse.h"

#include <string.h>

static const struct family {
    const char *prefix;
    const char *names;
} families[] = {
    {"cl_khr_",
     "3d_image_writes async_work_group_copy_fence byte_addressable_store command_buffer "
     "command_buffer_multi_device command_buffer_mutable_dispatch create_command_queue "
     "d3d10_sharing d3d11_sharing depth_images device_enqueue_local_arg_types device_uuid "
     "dx9_media_sharing egl_event egl_image expect_assume extended_async_copies extended_bit_ops "
     "extended_versioning external_memory external_memory_dma_buf external_memory_dx "
     "external_memory_opaque_fd external_memory_win32 external_semaphore "
     "external_semaphore_dx_fence external_semaphore_opaque_fd external_semaphore_sync_fd "
     "external_semaphore_win32 fp16 fp64 gl_depth_images gl_event gl_msaa_sharing gl_sharing "
     "global_int32_base_atomics global_int32_extended_atomics icd icd_unloadable il_program "
     "image2d_from_buffer initialize_memory int64_base_atomics int64_extended_atomics "
     "integer_dot_product kernel_clock local_int32_base_atomics local_int32_extended_atomics "
     "mipmap_image mipmap_image_writes pci_bus_info priority_hints select_fprounding_mode "
     "semaphore spir spirv_extended_debug_info spirv_linkonce_odr "
     "spirv_no_integer_wrap_decoration spirv_queries srgb_image_writes subgroup_ballot "
     "subgroup_clustered_reduce subgroup_extended_types subgroup_named_barrier "
     "subgroup_non_uniform_arithmetic subgroup_non_uniform_vote subgroup_rotate subgroup_shuffle "
     "subgroup_shuffle_relative subgroups suggested_local_work_size terminate_context "
     "throttle_hints unified_svm work_group_uniform_arithmetic"},
    {"cles_khr_", "2d_image_array_writes int64"},
    {"cl_ext_",
     "atomic_counters_32 atomic_counters_64 buffer_device_address cxx_for_opencl device_fission "
     "float_atomics image_from_buffer image_requirements_info migrate_memobject"},
    {"cl_amd_",
     "assembly_program copy_buffer_p2p device_attribute_query device_memory_flags event_callback "
     "fp64 media_ops media_ops2 object_metadata offline_devices popcnt printf svm vec3"},
    {"cl_arm_",
     "controlled_kernel_termination core_id get_core_id import_memory import_memory_dma_buf "
     "import_memory_host integer_dot_product_accumulate_int16 "
     "integer_dot_product_accumulate_int8 integer_dot_product_accumulate_saturate_int8 "
     "integer_dot_product_int8 job_slot_selection non_uniform_work_group_size printf "
     "protected_memory_allocation scheduling_controls shared_virtual_memory thread_limit_hint"},
    {"cl_intel_",
     "accelerator advanced_motion_estimation bfloat16_conversions command_queue_families "
     "create_buffer_with_properties device_attribute_query device_side_avc_motion_estimation "
     "driver_diagnostics dx9_media_sharing exec_by_local_thread media_block_io "
     "mem_force_host_memory motion_estimation packed_yuv planar_yuv printf "
     "required_subgroup_size simultaneous_sharing spirv_subgroups subgroup_local_block_io "
     "subgroup_matrix_multiply_accumulate subgroups subgroups_char subgroups_long "
     "subgroups_short unified_shared_memory va_api_media_sharing"},
    {"cl_nv_", "compiler_options copy_opts create_buffer d3d10_sharing d3d11_sharing d3d9_sharing "
               "device_attribute_query kernel_attribute pragma_unroll"},
    {"cl_img_",
     "generate_mipmap mem_properties safety_mechanisms scheduling_controls use_gralloc_ptr"},
    {"cl_qcom_", "ext_host_ptr ext_host_ptr_iocoherent ion_host_ptr perf_hint priority_hint"},
    {"__opencl_c_",
     "3d_image_writes atomic_order_acq_rel atomic_order_seq_cst atomic_scope_all_devices "
     "atomic_scope_device device_enqueue fp16 fp64 generic_address_space images int64 "
     "integer_dot_product_input_4x8bit integer_dot_product_input_4x8bit_packed pipes "
     "program_scope_global_variables read_write_images subgroups work_group_collective_functions"},
};

bool is_extension_name(const char *name)
{
    bool is_query =
        starts_ignoring_case(name, "cl_device_") || starts_ignoring_case(name, "cl_platform_");
    return (starts_ignoring_case(name, "cl_") || starts_ignoring_case(name, "cles_") ||
            starts_ignoring_case(name, "__opencl_c_")) &&
           !is_query && !strpbrk(name, "-.:");
}

/* In a name's own words: people call a precision after its type, and write - for _. */
static const char *respelt(struct arena *arena, const char *typed)
{
    string_list words = split(arena, typed, "_-");
    EACH(word, words) {
        const char *upper = prop_spelling(arena, *word);
        *word = has_word("DOUBLE DOUBLES FLOAT64 F64", upper) ? "fp64"
                : has_word("HALF FLOAT16 F16", upper)         ? "fp16"
                                                              : *word;
    }
    return arena_printf(arena, "%.*s%s", (int)strspn(typed, "_"), typed,
                        joined(arena, &words, "_"));
}

/* Whether the text is a near miss of some words in a row of the name. */
static bool is_near_a_part(struct arena *arena, const char *typed, const char *known)
{
    struct nearest nearest = {.typed = typed};
    for (const char *start = known; *start; start += strcspn(start, "_"), start += *start == '_')
        for (size_t end = 1; start[end - 1]; end++)
            if (strchr("_", start[end]))
                nearest_offer(&nearest, arena_copy_n(arena, start, end));
    return nearest_plausible(&nearest);
}

const char *extension_meant(struct arena *arena, const char *typed, bool as_part)
{
    const char *spelt = respelt(arena, typed);
    struct nearest nearest = {.typed = spelt};
    const char *with_vendor = NULL, *with_more = NULL;
    for (const struct family *family = families; family < families + COUNT_OF(families); family++) {
        string_list names = split(arena, family->names, " ");
        EACH(name, names) {
            const char *known = arena_printf(arena, "%s%s", family->prefix, *name);
            if (equal_ignoring_case(known, typed) || (as_part && find_ignoring_case(known, typed)))
                return NULL;
            if (!with_vendor && (equal_ignoring_case(spelt, arena_printf(arena, "cl_%s", *name)) ||
                                 (as_part && find_ignoring_case(known, spelt))))
                with_vendor = known;
            /* The first words are missing in cl_khr_atomics. */
            if (!with_more &&
                (starts_with(spelt, family->prefix)
                     ? ends_with(*name, spelt + strlen(family->prefix) - 1)
                     : !is_extension_name(spelt) && is_near_a_part(arena, spelt, known)))
                with_more = known;
            nearest_offer(&nearest, known);
        }
    }
    if (!is_extension_name(spelt))
        return with_vendor ? with_vendor : with_more;
    /* A query's name starts with cl_ too. */
    for (enum prop_id id = 0; id < FIRST_ROOT_PROP; id++)
        if (prop_is_query(id))
            nearest_offer(&nearest, props[id].name);
    const char *meant = with_vendor ? with_vendor : nearest_plausible(&nearest);
    meant = meant ? meant : with_more;
    return meant && is_extension_name(meant) ? meant : prop_nearest(arena, meant ? meant : typed);
}
