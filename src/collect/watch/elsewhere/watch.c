/* For systems on which a worker cannot be watched. */
#include "../channel.h"

#include <errno.h>

void watch_this_process(int channel, const char *hidden)
{
    (void)hidden;
    send_method(channel, WATCH_NOTHING, ENOSYS);
}
