/* WORDS is a vector of uint. Each work-item reads 16 of them: in a row with CONTIGUOUS, which suits
 * a CPU's prefetcher, and otherwise interleaved with its neighbours', which suits a GPU. */
size_t place(size_t step)
{
#ifdef CONTIGUOUS
    return get_global_id(0) * 16 + step;
#else
    return (get_group_id(0) * 16 + step) * get_local_size(0) + get_local_id(0);
#endif
}

kernel void fill(global WORDS *data)
{
    data[get_global_id(0)] = (WORDS)((uint)get_global_id(0));
}

kernel void read_all(global uint *sums, global const WORDS *data)
{
    WORDS sum = 0;
#ifndef CONTIGUOUS
#pragma unroll
#endif
    for (uint step = 0; step < 16; step++)
        sum += data[place(step)];
#ifdef CONTIGUOUS
    uint4 quarter = sum.lo.lo + sum.lo.hi + sum.hi.lo + sum.hi.hi;
#else
    uint4 quarter = sum;
#endif
    sums[get_global_id(0)] = quarter.x + quarter.y + quarter.z + quarter.w;
}
