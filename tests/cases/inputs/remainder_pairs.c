void louder(int n, float *restrict y, const float *restrict x, float gain)
{
    for (int i = 0; i < n; i++) {
        y[2 * i] = gain * x[2 * i];
        y[2 * i + 1] = gain * x[2 * i + 1];
    }
}
