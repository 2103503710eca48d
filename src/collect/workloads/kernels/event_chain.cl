kernel void scale(global float *out, global const float *in)
{
    size_t i = get_global_id(0);
    out[i] = 4.0f * in[i];
}

kernel void blur(global float *out, global const float *in)
{
    int i = get_global_id(0);
    int last = get_global_size(0) - 1;
    out[i] = 0.25f * in[max(i - 1, 0)] + 0.5f * in[i] + 0.25f * in[min(i + 1, last)];
}
