long keep_positive(long n, float *restrict out, const float *restrict in)
{
    long kept = 0;
    for (long i = 0; i < n; i++)
        if (in[i] > 0)
            out[kept++] = in[i];
    return kept;
}
