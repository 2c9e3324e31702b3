struct pair { double re, im; };
void product(int n, struct pair *restrict z, const struct pair *restrict a, const struct pair *restrict b)
{
    for (int i = 0; i < n; i++) {
        z[i].re = a[i].re * b[i].re - a[i].im * b[i].im;
        z[i].im = a[i].re * b[i].im + a[i].im * b[i].re;
    }
}
