void pick(long n, long step, double *restrict y, const double *restrict x, double s)
{
    for (long i = 0; i < n; i++)
        y[i] = s * x[i * step];
}
