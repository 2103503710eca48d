/* What --summary says of a device that no one query does. Each is NULL if the device did not say.
 */
#ifndef CLINFO_SUMMARY_H
#define CLINFO_SUMMARY_H

#include "clinfo/request.h"

void request_summary(struct request *request);
/* Such as "GPU". */
const char *device_type_word(const struct object *device);
/* Such as "1.2". */
const char *device_version_number(struct arena *arena, const struct object *device);
/* "yes" or "no". */
const char *device_support(const struct object *device, const char *extension);

#endif
