/* What a watched worker writes, and read_watching() reads: records that each end in a NUL. */
#ifndef CLINFO_WATCH_CHANNEL_H
#define CLINFO_WATCH_CHANNEL_H

#include "clinfo/watch.h"

enum { LONGEST_PATH = 4096 };

/* Each is one write, and allocates nothing, as it may run inside any call that a driver makes. */
void send_method(int channel, enum watch_method method, int tracing_error);
void send_touch(int channel, const struct touch *touch);
void send_library(int channel, const char *path);

#endif
