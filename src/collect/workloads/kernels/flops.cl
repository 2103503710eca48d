/* REAL is float or double, or a vector of them. */
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

/* Eight chains hide the latency of a multiply-add. */
#define STEP(x) x = x * factor + term;
#define EACH_CHAIN STEP(a) STEP(b) STEP(c) STEP(d) STEP(e) STEP(f) STEP(g) STEP(h)
#define FOUR_TIMES(work) work work work work

/* `one` is 1, which the compiler cannot know. Each step adds it, so the result counts the steps. */
kernel void flops(global REAL *out, global const REAL *one, uint rounds)
{
    size_t i = get_global_id(0);
    REAL factor = one[0];
    REAL term = one[1];
    REAL a = term * (REAL)(i & 63);
    REAL b = a + term;
    REAL c = b + term;
    REAL d = c + term;
    REAL e = d + term;
    REAL f = e + term;
    REAL g = f + term;
    REAL h = g + term;
    for (uint round = 0; round < rounds; round++) {
        FOUR_TIMES(FOUR_TIMES(EACH_CHAIN))
    }
    out[i] = a + b + c + d + e + f + g + h;
}
