/* Starts workers, reads them, times their calls, and leaves nothing of them behind. */
#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { TICK_MS = 25, NOTICE_AFTER_MS = 2000, KILL_GRACE_MS = 500, FRAMES = 0, OUTPUT = 1 };

enum { PIPE_SIZE = 1 << 20 };

struct worker {
    struct trial *trial;
    struct ending *ending;
    pid_t pid; /* 0 when it is not running */
    int pipes[2];
    struct shared *shared;
    const char *scratch;
    struct wire_reader reader;
    struct text output;
    bool output_cut;
    bool noticed;
    /* By this process's clock: the worker's cannot be trusted. */
    struct {
        unsigned serial;
        int64_t since;
    } watches[CALL_SLOTS];
    int64_t last_progress;
};

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000) + now.tv_nsec / 1000000;
}

static _Noreturn void become_worker(const struct worker *worker, const struct host *host,
                                    const int write_ends[2], const sigset_t *mask, pid_t supervisor)
{
    /* A group of its own, so that whatever a driver starts can be ended with it. */
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (getppid() != supervisor)
        _exit(1);
    dup2(nothing, STDIN_FILENO);
    dup2(write_ends[OUTPUT], STDOUT_FILENO);
    dup2(write_ends[OUTPUT], STDERR_FILENO);
    sigprocmask(SIG_SETMASK, mask, NULL);
    worker_main(worker->trial, host, worker->scratch, worker->shared, write_ends[FRAMES]);
}

/* Returns errno. Whatever it did get, release() gives back. */
static int start(struct worker *worker, const struct host *host, const sigset_t *mask)
{
    const struct setup *setup = &worker->trial->setup;
    if ((setup->libraries.count > 1 || setup->scratch_variable) &&
        !(worker->scratch = make_scratch(host->arena, &setup->libraries)))
        return errno;
    void *shared = mmap(NULL, sizeof *worker->shared, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return errno;
    worker->shared = shared;
    int write_ends[2] = {-1, -1};
    int error = 0;
    for (int i = 0; i < 2 && !error; i++) {
        int ends[2] = {-1, -1};
        error = pipe2(ends, O_CLOEXEC) == 0 && fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0 ? 0 : errno;
        worker->pipes[i] = ends[0];
        write_ends[i] = ends[1];
    }
    /* With room to run ahead, the worker need not take turns with this process. */
    fcntl(worker->pipes[FRAMES], F_SETPIPE_SZ, PIPE_SIZE);
    pid_t supervisor = getpid();
    pid_t pid = error ? -1 : fork();
    if (pid == 0)
        become_worker(worker, host, write_ends, mask, supervisor);
    if (pid > 0) {
        worker->pid = pid;
        setpgid(pid, pid);
    } else if (!error) {
        error = errno;
    }
    for (int i = 0; i < 2; i++)
        if (write_ends[i] >= 0)
            close(write_ends[i]);
    worker->last_progress = now_ms();
    return error;
}

/* Returns whether there may be more to read at once. */
static bool read_pipe(struct worker *worker, int which)
{
    char chunk[OUTBOX_SIZE];
    ssize_t got = worker->pipes[which] < 0 ? -1 : read(worker->pipes[which], chunk, sizeof chunk);
    if (got == 0) {
        close(worker->pipes[which]);
        worker->pipes[which] = -1;
    } else if (got > 0 && which == FRAMES) {
        wire_feed(&worker->reader, chunk, (size_t)got);
    } else if (got > 0) {
        size_t room = MAX_DRIVER_OUTPUT - worker->output.length;
        text_add_n(&worker->output, chunk, (size_t)got < room ? (size_t)got : room);
        worker->output_cut |= (size_t)got > room;
    }
    return got > 0;
}

static struct open_call call_in(const struct worker *worker, size_t index)
{
    const struct call_slot *slot = &worker->shared->slots[index];
    char name[CALL_NAME_SIZE];
    memcpy(name, slot->call, sizeof name);
    return (struct open_call){
        slot->place, valid_utf8(worker->trial->report->arena, name, strnlen(name, sizeof name))};
}

/* Ends the worker's group and returns the worker's status. A process that is stuck in a kernel
 * driver may outlive SIGKILL, so the wait is bounded. */
static int end_process(struct worker *worker)
{
    int status = 0;
    kill(-worker->pid, SIGKILL);
    kill(worker->pid, SIGKILL);
    for (int waited = 0; waitpid(worker->pid, &status, WNOHANG) == 0 && waited < KILL_GRACE_MS;
         waited++)
        poll(NULL, 0, 1);
    worker->pid = 0;
    return status;
}

static void read_remains(struct worker *worker)
{
    /* Bounded, as something that left the group may still be writing. */
    enum { MOST_READS = 2 * PIPE_SIZE / OUTBOX_SIZE };
    for (int which = 0; which < 2; which++)
        for (int reads = 0; reads < MOST_READS && read_pipe(worker, which); reads++) {
        }
    size_t length = worker->shared->outbox_length;
    size_t sent = worker->reader.total - worker->shared->outbox_offset;
    if (length <= OUTBOX_SIZE && sent < length)
        wire_feed(&worker->reader, worker->shared->outbox + sent, length - sent);
    if (worker->output_cut)
        text_addf(&worker->output, "\n[cut at %d KiB]\n", MAX_DRIVER_OUTPUT / 1024);
    if (worker->output.length)
        worker->ending->output =
            valid_utf8(worker->trial->report->arena, worker->output.data, worker->output.length);
}

/* `overdue_ms` is the limit that a call has passed, or 0 if the worker ended by itself. */
static void finish(struct worker *worker, int overdue_ms, int64_t now)
{
    struct ending *ending = worker->ending;
    int status = end_process(worker);
    read_remains(worker);
    ending->kind = WIFSIGNALED(status) ? FAILURE_CRASH : FAILURE_EXIT;
    ending->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    ending->failed =
        overdue_ms || ending->code || !worker->shared->collected || worker->reader.garbled;
    if (overdue_ms || worker->reader.garbled) {
        ending->kind = overdue_ms ? FAILURE_TIMEOUT : FAILURE_MALFORMED;
        ending->code = overdue_ms;
    }
    /* Calls that were started together hang together, a moment apart. */
    int blamed_after = overdue_ms - overdue_ms / 10;
    for (size_t i = 0; i < CALL_SLOTS; i++)
        if (worker->shared->slots[i].active &&
            (!overdue_ms || now - worker->watches[i].since >= blamed_after))
            LIST_ADD(worker->trial->report->arena, ending->calls, call_in(worker, i));
}

static void tell_terminal(const struct worker *worker, size_t slot, int limit_ms)
{
    const struct report *report = worker->trial->report;
    const struct setup *setup = &worker->trial->setup;
    struct open_call call = call_in(worker, slot);
    const char *whom = setup->libraries.count == 1 ? setup->libraries.items[0] : "the drivers";
    if ((size_t)call.place.platform < report->platforms.count)
        whom = text_of(&report->platforms.items[call.place.platform].object, P_LIBRARY, whom);
    struct text line = {0};
    text_add_shown(&line, arena_printf(report->arena, "%s in %s", call.call, whom));
    text_addf(&line, limit_ms ? " (up to %g s; see --timeout)" : " (no time limit)",
              limit_ms / 1000.0);
    fprintf(stderr, "clinfo: waiting for %s\n", line.data);
    text_free(&line);
}

static void watch(struct worker *worker, const struct isolation *isolation, int64_t now)
{
    int64_t longest = 0;
    size_t slowest = 0;
    for (size_t i = 0; i < CALL_SLOTS; i++) {
        const struct call_slot *slot = &worker->shared->slots[i];
        unsigned serial = slot->serial;
        if (serial != worker->watches[i].serial)
            worker->last_progress = now;
        if (serial != worker->watches[i].serial || !slot->active || !worker->watches[i].since)
            worker->watches[i].since = now;
        worker->watches[i].serial = serial;
        if (now - worker->watches[i].since > longest) {
            longest = now - worker->watches[i].since;
            slowest = i;
        }
    }
    if (isolation->on_result && worker->reader.last_result.item)
        isolation->on_result(worker->trial->request, worker->reader.last_result);
    worker->reader.last_result.item = 0;
    if (isolation->tell_terminal && longest >= NOTICE_AFTER_MS && !worker->noticed) {
        worker->noticed = true;
        tell_terminal(worker, slowest, isolation->timeout_ms);
    }

    siginfo_t death = {0};
    waitid(P_PID, (id_t)worker->pid, &death, WEXITED | WNOHANG | WNOWAIT);
    int limit = isolation->timeout_ms;
    if (death.si_pid || worker->reader.garbled)
        finish(worker, 0, now);
    else if (limit && (longest >= limit || now - worker->last_progress >= limit))
        finish(worker, limit, now);
}

static void release(struct worker *worker)
{
    if (worker->pid)
        end_process(worker);
    for (int i = 0; i < 2; i++)
        if (worker->pipes[i] >= 0)
            close(worker->pipes[i]);
    if (worker->shared)
        munmap(worker->shared, sizeof *worker->shared);
    if (worker->scratch)
        remove_scratch(worker->scratch);
    text_free(&worker->reader.pending);
    text_free(&worker->output);
}

/* Returns the signal that asks this process to end, or 0 once every worker has. */
static int wait_for(struct worker *workers, size_t count, int signals,
                    const struct isolation *isolation)
{
    for (;;) {
        struct pollfd waits[1 + 2 * MOST_WORKERS] = {{.fd = signals, .events = POLLIN}};
        bool running = false;
        for (size_t i = 0; i < 2 * count; i++) {
            running |= workers[i / 2].pid != 0;
            waits[1 + i] = (struct pollfd){
                .fd = workers[i / 2].pid ? workers[i / 2].pipes[i % 2] : -1, .events = POLLIN};
        }
        if (!running)
            return 0;
        poll(waits, 1 + 2 * count, TICK_MS);
        struct signalfd_siginfo received;
        if (waits[0].revents && read(signals, &received, sizeof received) == sizeof received &&
            received.ssi_signo != SIGCHLD)
            return (int)received.ssi_signo;
        for (size_t i = 0; i < 2 * count; i++)
            if (waits[1 + i].revents)
                read_pipe(&workers[i / 2], (int)(i % 2));
        for (size_t i = 0; i < count; i++)
            if (workers[i].pid)
                watch(&workers[i], isolation, now_ms());
    }
}

static sigset_t signals_to_catch(void)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    signal(SIGCHLD, SIG_DFL); /* inherited as ignored, it would lose the workers' statuses */
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction action;
        if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&set, endings[i]);
    }
    return set;
}

void supervise(struct trial **trials, struct ending *endings, size_t count,
               const struct isolation *isolation)
{
    sigset_t caught = signals_to_catch();
    sigset_t before;
    sigprocmask(SIG_BLOCK, &caught, &before);
    int signals = signalfd(-1, &caught, SFD_CLOEXEC | SFD_NONBLOCK);
    int signals_error = signals < 0 ? errno : 0;
    fflush(NULL);

    struct worker *workers = arena_array(isolation->host->arena, count, sizeof *workers);
    for (size_t i = 0; i < count; i++) {
        workers[i] = (struct worker){.trial = trials[i],
                                     .ending = &endings[i],
                                     .pipes = {-1, -1},
                                     .reader.report = trials[i]->report};
        trials[i]->error =
            signals_error ? signals_error : start(&workers[i], isolation->host, &before);
    }
    int interruption = wait_for(workers, count, signals, isolation);
    for (size_t i = 0; i < count; i++)
        release(&workers[i]);
    if (signals >= 0)
        close(signals);
    if (interruption)
        raise(interruption);
    sigprocmask(SIG_SETMASK, &before, NULL);
}
