/* Tells a list of extensions that was cut inside a name. Editors add a line end, which hides that.
 */
#include "lines.h"

#include <string.h>

/* clang-format off */
static const char *const common_names[] = {
    "cl_khr_3d_image_writes", "cl_khr_byte_addressable_store", "cl_khr_create_command_queue",
    "cl_khr_depth_images", "cl_khr_device_uuid", "cl_khr_extended_versioning",
    "cl_khr_external_memory", "cl_khr_external_semaphore", "cl_khr_fp16", "cl_khr_fp64",
    "cl_khr_gl_depth_images", "cl_khr_gl_event", "cl_khr_gl_msaa_sharing", "cl_khr_gl_sharing",
    "cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics", "cl_khr_icd",
    "cl_khr_il_program", "cl_khr_image2d_from_buffer", "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics", "cl_khr_integer_dot_product",
    "cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics",
    "cl_khr_mipmap_image", "cl_khr_pci_bus_info", "cl_khr_priority_hints", "cl_khr_spir",
    "cl_khr_subgroups", "cl_khr_subgroup_ballot", "cl_khr_subgroup_extended_types",
    "cl_khr_subgroup_non_uniform_vote", "cl_khr_subgroup_shuffle", "cl_khr_throttle_hints",
    "cl_amd_device_attribute_query", "cl_amd_media_ops", "cl_arm_import_memory", "cl_arm_printf",
    "cl_ext_float_atomics", "cl_intel_required_subgroup_size", "cl_intel_subgroups",
    "cl_nv_compiler_options", "cl_nv_device_attribute_query", "cl_nv_pragma_unroll"};
/* clang-format on */

bool ends_in_piece_of_a_name(const char *list)
{
    const char *word = list + strlen(list);
    while (word > list && !strchr(BLANKS, word[-1]))
        word--;
    /* A whole name is cl_VENDOR_WHAT. A pager or an editor marks the edge of its window. */
    bool is_piece = (*word && strchr("_>$\\", word[strlen(word) - 1]) && !strchr(list, '<')) ||
                    (starts_with(word, "cl_") && !strchr(word + 3, '_'));
    for (size_t i = 0; *word && i < COUNT_OF(common_names); i++) {
        if (strcmp(common_names[i], word) == 0)
            return false;
        is_piece |= starts_with(common_names[i], word);
    }
    return is_piece;
}
