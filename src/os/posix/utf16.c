#include "clinfo/os.h"

#include <errno.h>
#include <iconv.h>

int utf16_to_utf8(char *bytes, size_t size, bool big_endian, struct text *out)
{
    iconv_t conversion = iconv_open("UTF-8", big_endian ? "UTF-16BE" : "UTF-16LE");
    if ((intptr_t)conversion == -1)
        return errno;
    size_t room = size / 2 * 3;
    text_add_spaces(out, room);
    char *end = out->data;
    /* EINVAL is for a file that was cut inside its last character. */
    bool failed = iconv(conversion, &bytes, &size, &end, &room) == (size_t)-1 && errno != EINVAL;
    int error = failed ? errno : 0;
    text_truncate(out, (size_t)(end - out->data));
    iconv_close(conversion);
    return error;
}
