#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void square_plus(global float *out, global const float *in)
{
    size_t i = get_global_id(0);
    half value = (half)in[i];
    out[i] = (float)(value * value + value);
}
