#include "wide.h"

int utf16_to_utf8(char *bytes, size_t size, bool big_endian, struct text *out)
{
    struct arena arena = {0};
    size_t count = size / 2;
    const unsigned char *pair = (const unsigned char *)bytes;
    wchar_t *wide = arena_array(&arena, count + 1, sizeof *wide);
    for (size_t i = 0; i < count; i++, pair += 2)
        wide[i] = (wchar_t)(pair[big_endian] | pair[!big_endian] << 8);
    text_add_spaces(out, count * 3);
    int length =
        WideCharToMultiByte(CP_UTF8, 0, wide, (int)count, out->data, (int)count * 3, NULL, NULL);
    int error = length || !count ? 0 : last_errno();
    text_truncate(out, (size_t)length);
    arena_free(&arena);
    return error;
}
