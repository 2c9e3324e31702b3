long count_flags(long n, const unsigned char *flags)
{
    long on = 0;
    for (long i = 0; i < n; i++)
        on += flags[i >> 3] >> (i & 7) & 1;
    return on;
}
