/* Overhears what the program writes to its standard output and error, once it has been written. So
 * its streams, their order and their buffering are as they would be without us. */
#include "parts.h"

#include "../opencl/layer.h"

#include "clinfo/said.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>

#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

/* So that a program that prints all the time is not slowed, each second allows only so much. */
enum { MOST_BYTES_A_SECOND = 1 << 20, MOST_LINES_A_SECOND = 300, MOST_COMPLAINTS = 100 };

typedef ssize_t write_of_stream(FILE *, const void *, ssize_t);

static struct {
    ssize_t (*write)(int, const void *, size_t);
    ssize_t (*writev)(int, const struct iovec *, int);
    write_of_stream *stream_write;
} real;

static struct stream {
    atomic_flag is_busy;
    bool has_just_said;
    time_t second;
    size_t bytes;
    size_t lines;
    size_t length;
    char line[LONGEST_SAID_LINE + 1];
} streams[2];

static atomic_bool has_sought_loader;

void overhear_more(void)
{
    has_sought_loader = true;
}

static bool looks_like_source(const char *line, size_t length)
{
    return (length && strchr(";{", line[length - 1])) || strstr(line, "#pragma") ||
           strstr(line, "#define") || strstr(line, "kernel void");
}

static bool is_worth_quoting(const char *line)
{
    static const char *const opencl[] = {"opencl", NULL};
    static const char *const device[] = {"opencl", "device", "gpu", "platform",
                                         "driver", "cl_",    "ocl", NULL};
    static const char *const limits[] = {
        "memory", "kernel", "image",  "work group", "work-group", "workgroup", "double", "fp64",
        "fp16",   "build",  "compil", "context",    "extension",  "cpu",       "format", "vendor",
        "nvidia", "amd",    "intel",  "accelerat",  "hardware",   NULL};
    if (!has_sought_loader && !layer.process)
        return line_has_any(line, opencl);
    return line_has_any(line, device) || names_a_function(line) ||
           (line_has_any(line, limits) && tells_of_trouble(line));
}

/* What went wrong between its first call and its first kernel, in whatever words. A traceback, and
 * a kernel's comments, are indented or marked. */
static bool is_a_complaint(const char *line)
{
    static atomic_uint count;
    return layer.process && !layer.has_launched && !strchr(" \t*#", *line) && !strstr(line, "//") &&
           !strstr(line, "/*") && count < MOST_COMPLAINTS && tells_of_trouble(line) && ++count;
}

static void end_line(struct stream *stream)
{
    const char *line = stream->line;
    stream->line[stream->length] = 0;
    /* A compiler puts a caret under the source that it quotes. */
    if (stream->has_just_said && strchr(line, '^') && !line[strspn(line, " \t^~|")])
        notify(NOTICE_QUOTED_SOURCE, 0, 0, "");
    bool may_say = stream->lines < MOST_LINES_A_SECOND && !looks_like_source(line, stream->length);
    stream->has_just_said = may_say && is_worth_quoting(line);
    stream->lines += stream->has_just_said;
    stream->length = 0;
    if (stream->has_just_said && layer.process && tells_of_trouble(line))
        layer.process->told_of_trouble = true;
    if (stream->has_just_said)
        notify(NOTICE_SAYS, 0, 0, line);
    else if (may_say && is_a_complaint(line))
        notify(NOTICE_COMPLAINS, 0, 0, line);
}

static void overhear(int file, const char *bytes, ssize_t size)
{
    if ((file != STDOUT_FILENO && file != STDERR_FILENO) || size <= 0)
        return;
    struct stream *stream = &streams[file - STDOUT_FILENO];
    if (atomic_flag_test_and_set(&stream->is_busy))
        return;
    time_t second = time(NULL);
    if (second != stream->second)
        stream->bytes = stream->lines = 0;
    stream->second = second;
    stream->bytes += (size_t)size;
    if (stream->bytes > MOST_BYTES_A_SECOND || memchr(bytes, 0, (size_t)size))
        stream->length = size = 0;
    for (const char *at = bytes; at < bytes + size; at++)
        if (*at == '\n' || *at == '\r')
            end_line(stream);
        else if (stream->length < LONGEST_SAID_LINE)
            stream->line[stream->length++] = *at;
    atomic_flag_clear(&stream->is_busy);
}

static ssize_t our_write(int file, const void *bytes, size_t size)
{
    ssize_t written = real.write(file, bytes, size);
    overhear(file, bytes, written);
    return written;
}

static ssize_t our_writev(int file, const struct iovec *parts, int count)
{
    ssize_t written = real.writev(file, parts, count);
    for (ssize_t left = written; left > 0; left -= (ssize_t)parts++->iov_len)
        overhear(file, parts->iov_base,
                 left < (ssize_t)parts->iov_len ? left : (ssize_t)parts->iov_len);
    return written;
}

static ssize_t our_stream_write(FILE *stream, const void *bytes, ssize_t size)
{
    ssize_t written = real.stream_write(stream, bytes, size);
    overhear(fileno_unlocked(stream), bytes, written);
    return written;
}

/* glibc's streams do not call write() by its name, but through one entry of a table that it
 * exports. The entry is changed through /proc, which leaves the page as read-only as it was. */
void overhear_streams(struct link_map *program)
{
    enum { WRITE_ENTRY = 15 };
    write_of_stream *ours = our_stream_write;
    write_of_stream *const *table = dlsym(program, "_IO_file_jumps");
    real.stream_write = (write_of_stream *)dlsym(program, "_IO_file_write");
    int memory = table && table[WRITE_ENTRY] == real.stream_write
                     ? open("/proc/self/mem", O_WRONLY | O_CLOEXEC)
                     : -1;
    if (memory >= 0) {
        (void)!pwrite(memory, &ours, sizeof ours, (off_t)(uintptr_t)&table[WRITE_ENTRY]);
        close(memory);
    }
}

__attribute__((destructor)) static void end_last_lines(void)
{
    overhear(STDOUT_FILENO, "\n", 1);
    overhear(STDERR_FILENO, "\n", 1);
}

const struct stand_in output_stand_ins[] = {STAND_IN(write), STAND_IN(writev), {0}};
