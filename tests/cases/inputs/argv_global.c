#include <stdio.h>
#include <stdlib.h>
int n;
int main(int argc, char **argv)
{
    n = atoi(argv[1]);
    double *x = calloc(n, sizeof *x), *y = calloc(n, sizeof *y);
    fread(x, sizeof *x, n, stdin);
    for (int i = 0; i < n; i++)
        y[i] = 2.0 * x[i] + 1.0;
    fwrite(y, sizeof *y, n, stdout);
    return 0;
}
