/* The memory that clinfo shares with the library in a command's processes. Any of them can write
 * anything here, so the reader trusts no count, index or terminator. */
#ifndef CLINFO_CALL_RECORD_H
#define CLINFO_CALL_RECORD_H

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

/* The holder's descriptors. The library finds the record by changing the last digit of its path. */
enum { LIBRARY_DESCRIPTOR = 3, RECORD_DESCRIPTOR = 4 };

enum function_id {
    NO_FUNCTION,
#define FUNCTION(result, name, ...) F_##name,
#include "clinfo/opencl_functions.def"
#undef FUNCTION
    FUNCTION_COUNT
};

enum {
    MOST_PROCESSES = 256,
    MOST_SHOWN_DEVICES = 256,
    MOST_SEEN_DEVICES = 32,
    MOST_REQUESTS = 8,
    MOST_QUERIES = 64,
    MOST_FAILURES = 8,
    MOST_ARGUMENTS = 28,
    MOST_CALLS_AT_ONCE = 128,
    RECORDED_NAME_SIZE = 128,
    CACHE_LINE = 64,
};

/* The limits that a failed call can break, and how many numbers each has. */
/* clang-format off */
#define RECORDED_LIMITS(X) \
    X(CL_DEVICE_MAX_WORK_GROUP_SIZE, 1) X(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, 1) \
    X(CL_DEVICE_MAX_WORK_ITEM_SIZES, 3) X(CL_DEVICE_GLOBAL_MEM_SIZE, 1) \
    X(CL_DEVICE_MAX_MEM_ALLOC_SIZE, 1) X(CL_DEVICE_LOCAL_MEM_SIZE, 1) \
    X(CL_DEVICE_MEM_BASE_ADDR_ALIGN, 1) X(CL_DEVICE_IMAGE_SUPPORT, 1) \
    X(CL_DEVICE_IMAGE2D_MAX_WIDTH, 1) X(CL_DEVICE_IMAGE2D_MAX_HEIGHT, 1) \
    X(CL_DEVICE_IMAGE3D_MAX_WIDTH, 1) X(CL_DEVICE_IMAGE3D_MAX_HEIGHT, 1) \
    X(CL_DEVICE_IMAGE3D_MAX_DEPTH, 1) X(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, 1) \
    X(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, 1) X(CL_DEVICE_QUEUE_PROPERTIES, 1) \
    X(CL_DEVICE_AVAILABLE, 1) X(CL_DEVICE_COMPILER_AVAILABLE, 1)
/* clang-format on */
enum { LIMIT_COUNT = 18 };

struct recorded_device {
    _Alignas(CACHE_LINE) _Atomic uint64_t kernels;
    _Atomic uint64_t finished_kernels;
    _Alignas(CACHE_LINE) uint64_t handle;
    uint64_t type;
    uint32_t has_context;
    uint32_t known_limits; /* a bit for each */
    uint64_t limits[LIMIT_COUNT][3];
    char name[RECORDED_NAME_SIZE];
    char platform[RECORDED_NAME_SIZE];
    char version[RECORDED_NAME_SIZE];
};

struct recorded_query {
    uint64_t handle;
    uint32_t name;
    int32_t error;
    uint32_t size; /* of the whole answer */
    unsigned char answer[108];
};

/* A query, or a search for devices or for a function, that gave an error or nothing. */
struct recorded_vain_query {
    uint32_t function;
    int32_t error;
    uint32_t is_last; /* since then, the process has only tidied up */
    uint64_t handle;
    uint64_t asked; /* the query's number, or the type of device */
    uint64_t room;
    uint64_t needed;
    char name[RECORDED_NAME_SIZE]; /* of the platform that has no such device, or of the function */
};

struct recorded_failure {
    uint32_t function;
    int32_t error;
    int32_t device;
    uint32_t repeats;
    uint32_t recovered;
    uint32_t argument_count;
    uint64_t kernels_before; /* that the process had launched when it last failed so */
    struct {
        char name[40];
        uint64_t value;
    } arguments[MOST_ARGUMENTS];
    char kernel[RECORDED_NAME_SIZE];
    char build_options[512];
    char build_log[3072];
};

/* What one thread is doing. */
struct recorded_call {
    _Alignas(CACHE_LINE) atomic_uintptr_t owner;
    atomic_uint function; /* NO_FUNCTION between calls */
    uint32_t began;       /* as time() gives it, or 0 */
    uint64_t device;      /* a handle, if the call has one */
    uint64_t count;       /* of the calls that have passed through here */
};

struct recorded_process {
    uint32_t pid;
    uint32_t forked_after_init;
    uint32_t exited;
    uint32_t is_cut;
    uint32_t has_queue;
    uint32_t told_of_trouble; /* since its last kernel */
    uint32_t asked_for_platforms;
    uint32_t platforms;
    uint32_t request_count;
    uint32_t failure_count;
    atomic_uint device_count;
    atomic_int last_device; /* that it made a context or launched a kernel on */
    char program[RECORDED_NAME_SIZE];
    char library[512];
    struct {
        uint64_t type;
        uint32_t found;
    } requests[MOST_REQUESTS];
    struct recorded_vain_query vain_query; /* the latest */
    atomic_uint query_count;               /* the queries are a ring */
    struct recorded_query queries[MOST_QUERIES];
    struct recorded_call calls[MOST_CALLS_AT_ONCE];
    struct recorded_device devices[MOST_SEEN_DEVICES];
    struct recorded_failure failures[MOST_FAILURES];
};

struct shown_name {
    uint64_t names; /* hash_of_names() */
    uint32_t twin;
};

struct record_head {
    uint32_t records; /* if not, the memory ends with the head */
    uint32_t shown_count;
    struct shown_name shown[MOST_SHOWN_DEVICES];
    atomic_uint loads;         /* of the library */
    atomic_uint bypasses;      /* processes that reached a driver by a way that is not seen */
    atomic_uint process_count; /* may pass MOST_PROCESSES */
};

struct call_record {
    struct record_head head;
    struct recorded_process processes[MOST_PROCESSES];
};

/* FNV-1a of each name up to its first byte that a report would escape. */
static inline uint64_t hash_of_names(const char *platform, const char *device)
{
    uint64_t hash = 0xcbf29ce484222325;
    const char *names[] = {platform, "|", device};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        for (const char *at = names[i]; at - names[i] < RECORDED_NAME_SIZE - 1; at++) {
            if (*at < ' ' || *at > '~' || *at == '\\')
                break;
            hash = (hash ^ (uint64_t)*at) * 0x100000001b3;
        }
    return hash;
}

#endif
