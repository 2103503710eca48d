/* c = a * b, in square tiles of the work-group's size. */
kernel void sgemm(global float *c, global const float *a, global const float *b, uint depth,
                  local float *a_tile, local float *b_tile)
{
    uint tile = get_local_size(0);
    uint columns = get_global_size(0);
    uint column = get_global_id(0);
    uint row = get_global_id(1);
    uint x = get_local_id(0);
    uint y = get_local_id(1);
    float sum = 0.0f;
    for (uint start = 0; start < depth; start += tile) {
        a_tile[y * tile + x] = a[row * depth + start + x];
        b_tile[y * tile + x] = b[(start + y) * columns + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint k = 0; k < tile; k++)
            sum += a_tile[y * tile + k] * b_tile[k * tile + x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * columns + column] = sum;
}
