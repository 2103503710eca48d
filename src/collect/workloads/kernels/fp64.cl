#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void square_plus(global double *out, global const double *in)
{
    size_t i = get_global_id(0);
    out[i] = in[i] * in[i] + in[i];
}
