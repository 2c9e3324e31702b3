unsigned long scramble(long n, unsigned long x)
{
    for (long i = 0; i < n; i++) {
        x ^= x >> 29;
        x *= 0x9e3779b97f4a7c15ul;
    }
    return x;
}
