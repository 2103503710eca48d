kernel void math_chain(global float *out, global const float *in)
{
    size_t i = get_global_id(0);
    out[i] = pow(sin(in[i]) + 2.0f, cos(in[i]));
}
