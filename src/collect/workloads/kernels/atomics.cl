/* totals: a count through local memory, a sum and a maximum. */
kernel void tally(global int *totals)
{
    local int arrived;
    int i = get_global_id(0);
    if (get_local_id(0) == 0)
        arrived = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&arrived);
    atomic_add(&totals[1], i);
    atomic_max(&totals[2], i);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        atomic_add(&totals[0], arrived);
}
