void flip(int n, double *a)
{
    for (int r = 0; r < n; r++)
        for (int c = 0; c < r; c++) {
            double t = a[r * n + c];
            a[r * n + c] = a[c * n + r];
            a[c * n + r] = t;
        }
}
