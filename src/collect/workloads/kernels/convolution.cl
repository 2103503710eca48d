const sampler_t nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void convolve(write_only image2d_t out, read_only image2d_t in, constant float *weights)
{
    int2 centre = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0.0f;
    for (int y = 0; y < 3; y++)
        for (int x = 0; x < 3; x++)
            sum += weights[3 * y + x] * read_imagef(in, nearest, centre + (int2)(x - 1, y - 1));
    write_imagef(out, centre, sum);
}
