kernel void count(global int *launches)
{
    launches[0] += 1;
}
