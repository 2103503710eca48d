/* Firmware and the kernel reserve a little more memory on one machine than on the next. "Within 1%"
 * is not transitive, so the sizes of a whole fleet are cut into runs, and a run counts as one size.
 */
#include "internal.h"

#include <stdlib.h>

enum { PARTS_OF_A_SIZE = 100 };

/* Global memory, and the limits that drivers work out from it. */
static const enum prop_id sizes[] = {
    P_CL_DEVICE_GLOBAL_MEM_SIZE,          P_CL_DEVICE_MAX_MEM_ALLOC_SIZE,
    P_CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, P_CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE,
    P_CL_DEVICE_IMAGE_MAX_BUFFER_SIZE,    P_CL_DEVICE_PIPE_MAX_PACKET_SIZE,
    P_CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE};

/* One device's size, and where its answer is kept. */
struct size {
    uint64_t value;
    struct answer **place;
};
typedef LIST(struct size) size_list;

static int by_value(const void *left, const void *right)
{
    uint64_t a = ((const struct size *)left)->value;
    uint64_t b = ((const struct size *)right)->value;
    return (a > b) - (a < b);
}

static bool are_close(const struct size *smaller, const struct size *larger)
{
    return larger->value - smaller->value <= larger->value / PARTS_OF_A_SIZE;
}

/* Where sizes creep past 1% in small steps, the run ends at the widest step. */
static const struct size *end_of_run(const struct size *first, const struct size *end)
{
    const struct size *widest = first + 1;
    for (const struct size *next = first + 1; next < end; next++) {
        if (next->value - next[-1].value >= widest->value - widest[-1].value)
            widest = next;
        if (!are_close(first, next))
            return are_close(next - 1, next) ? widest : next;
    }
    return end;
}

static void round_row(struct arena *arena, struct traits *drafts, size_t count, enum prop_id id)
{
    size_list list = {0};
    for (struct traits *draft = drafts; draft < drafts + count; draft++) {
        const struct answer *answer = value_of(&draft->object, id);
        if (answer)
            LIST_ADD(arena, list,
                     (struct size){answer->numbers[0],
                                   &draft->object.answers[id - scope_start(SCOPE_DEVICE)]});
    }
    if (!list.count)
        return;
    qsort(list.items, list.count, sizeof *list.items, by_value);
    const struct size *end = list.items + list.count;
    for (const struct size *first = list.items, *next = NULL; first < end; first = next) {
        next = end_of_run(first, end);
        for (const struct size *size = first; size < next; size++)
            *size->place = *first->place;
    }
}

void round_sizes(struct pool *pool)
{
    struct arena scratch = {0};
    size_t count = pool->devices.count;
    struct traits *drafts = arena_array(&scratch, count, sizeof *drafts);
    for (size_t i = 0; i < count; i++) {
        drafts[i] = *pool->devices.items[i];
        struct answer **answers = new_object(&scratch, SCOPE_DEVICE).answers;
        size_t row = 0;
        EACH_PROP_OF(id, SCOPE_DEVICE) {
            answers[row] = drafts[i].object.answers[row];
            row++;
        }
        drafts[i].object.answers = answers;
    }
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        round_row(&scratch, drafts, count, sizes[i]);
    for (size_t i = 0; i < count; i++) {
        const struct traits *rounded = keep_pooled_traits(pool, &drafts[i]);
        pool->devices.items[i]->rounded = rounded;
    }
    text_free(&pool->key);
    arena_free(&scratch);
}
