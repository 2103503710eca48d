/* Runs trials to their end, in rounds of workers. */
#include "process.h"

/* Recovery makes progress with each round. This bounds a driver that fakes it. */
enum { MOST_ROUNDS = 512 };

struct setup setup_with_only(struct arena *arena, const char *library)
{
    struct setup setup = {.replaces_drivers = true};
    LIST_ADD(arena, setup.libraries, library);
    return setup;
}

/* Returns whether any trial was left to run. */
static bool run_round(struct trial *trials, size_t count, const struct isolation *isolation)
{
    struct trial *batch[MOST_WORKERS];
    struct ending endings[MOST_WORKERS] = {0};
    size_t size = 0;
    for (size_t i = 0; i < count && size < MOST_WORKERS; i++)
        if (!trials[i].finished)
            batch[size++] = &trials[i];
    if (size)
        supervise(batch, endings, size, isolation);
    for (size_t i = 0; i < size; i++) {
        add_messages(batch[i]->report, endings[i].output);
        batch[i]->finished =
            batch[i]->error || !endings[i].failed || !recover(batch[i], &endings[i]);
    }
    return size;
}

void run_trials(struct trial *trials, size_t count, const struct isolation *isolation)
{
    for (size_t i = 0; i < count; i++)
        if (!trials[i].report)
            trials[i].report = report_new(isolation->host->arena);
    for (size_t round = 0; round < MOST_ROUNDS + count && run_round(trials, count, isolation);
         round++) {
    }
}
