/* Watching a process, and saying where that is denied; and reading what it wrote. */
#include "unit.h"

#include "clinfo/os.h"
#include "clinfo/watch.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REQUEST = 0x4008abcd, CANNOT_FILTER = 77 };

static void *open_from_a_thread(void *unused)
{
    open("/nowhere/thread", O_RDWR);
    return unused;
}

static _Noreturn void act_as_a_driver(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, open_from_a_thread, NULL);
    pthread_join(thread, NULL);
    dlopen("libresolv.so.2", RTLD_NOW);
    int node = open("/dev/zero", O_RDONLY);
    (void)isatty(node);
    ioctl(node, REQUEST, NULL);
    if (chdir("/dev") != 0 || fopen("./nowhere", "r") || access("/nowhere/look", F_OK) == 0)
        _exit(1);
    if (fork() == 0)
        _exit(open("/nowhere/child", O_WRONLY | O_CREAT, 0600));
    wait(NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    raise(SIGUSR1);
    _exit(1);
}

static void deny_tracing(unsigned verdict)
{
    struct sock_filter filter[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                                   BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_ptrace, 0, 1),
                                   BPF_STMT(BPF_RET | BPF_K, verdict),
                                   BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT_OF(filter), filter}))
        _exit(CANNOT_FILTER);
}

static struct watching watch_a_driver(struct arena *arena, unsigned verdict)
{
    static char bytes[1 << 18];
    FILE *channel = tmpfile();
    int status = 0;
    pid_t worker = fork();
    if (worker == 0) {
        if (verdict != SECCOMP_RET_ALLOW)
            deny_tracing(verdict);
        watch_this_process(fileno(channel), NULL);
        act_as_a_driver();
    }
    assert_int_equal(waitpid(worker, &status, 0), worker);
    ssize_t size = pread(fileno(channel), bytes, sizeof bytes, 0);
    fclose(channel);
    if (WIFEXITED(status) && WEXITSTATUS(status) == CANNOT_FILTER)
        skip();
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGUSR1);
    return read_watching(arena, bytes, (size_t)size);
}

static size_t count_of(const struct watching *watching, struct touch wanted)
{
    size_t count = 0;
    EACH(touch, watching->touches)
        count += touch->kind == wanted.kind && strcmp(touch->path, wanted.path) == 0 &&
                 (touch->kind == TOUCH_CONTROL ? touch->error : touch->error == wanted.error) &&
                 touch->by_a_child == wanted.by_a_child &&
                 (!wanted.request || touch->request == wanted.request);
    return count;
}

static void expect_all_that_it_did(const struct watching *watching)
{
    static const struct touch expected[] = {
        {TOUCH_WRITE, "/nowhere/thread", ENOENT, 0, false},
        {TOUCH_READ, "/dev/zero", 0, 0, false},
        {TOUCH_CONTROL, "/dev/zero", 0, REQUEST, false},
        {TOUCH_CONTROL, "/dev/zero", 0, 0, false}, /* and not isatty()'s too */
        {TOUCH_READ, "/dev/nowhere", ENOENT, 0, false},
        {TOUCH_LOOK, "/nowhere/look", ENOENT, 0, false},
        {TOUCH_CREATE, "/nowhere/child", ENOENT, 0, true}};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(count_of(watching, expected[i]), 1);
    bool has_library = false;
    EACH(library, watching->libraries)
        has_library |= ends_with(*library, "/libresolv.so.2");
    assert_true(has_library);
}

TEST(tracing_sees_threads_children_and_the_ending)
{
    struct watching watching = watch_a_driver(arena, SECCOMP_RET_ALLOW);
    if (watching.tracing_error)
        skip();
    assert_int_equal(watching.method, WATCH_SYSTEM_CALLS);
    expect_all_that_it_did(&watching);
}

TEST(a_filter_that_refuses_or_kills_is_named_and_the_worker_goes_on)
{
    static const unsigned verdicts[] = {SECCOMP_RET_ERRNO | EPERM, SECCOMP_RET_KILL};
    for (size_t i = 0; i < COUNT_OF(verdicts); i++) {
        struct watching watching = watch_a_driver(arena, verdicts[i]);
        assert_int_equal(watching.method, WATCH_NOTHING);
        assert_int_equal(watching.tracing_error, EPERM);
        assert_int_equal(watching.touches.count, 0);
    }
}

TEST(any_bytes_read_as_sound_touches)
{
    static const char *const pieces[] = {"T",  "C",   "L",  "M", "0 ", "2 ",
                                         "9 ", "-1 ", "/a", "b", "",   ""};
    uint32_t seed = 1;
    size_t touches = 0;
    for (int round = 0; round < 200; round++) {
        struct text bytes = {0};
        text_add(&bytes, "T0 2 0 ");
        for (int i = 0; i < 100; i++) {
            seed = seed * 1664525 + 1013904223;
            const char *piece = pieces[(seed >> 16) % COUNT_OF(pieces)];
            text_add_n(&bytes, piece, *piece ? strlen(piece) : 1);
        }
        struct watching watching = read_watching(arena, bytes.data, bytes.length);
        EACH(touch, watching.touches)
            assert_true(touch->kind < TOUCH_KIND_COUNT && *touch->path == '/' && touch->error >= 0);
        touches += watching.touches.count;
        text_free(&bytes);
    }
    assert_true(touches > 0);
}

MAIN(RUN(tracing_sees_threads_children_and_the_ending),
     RUN(a_filter_that_refuses_or_kills_is_named_and_the_worker_goes_on),
     RUN(any_bytes_read_as_sound_touches))
