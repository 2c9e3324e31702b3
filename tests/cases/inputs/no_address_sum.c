unsigned fold(unsigned n)
{
    unsigned s = 0;
    for (unsigned i = 0; i < n; i++)
        s += (i * i) ^ (i >> 3);
    return s;
}
