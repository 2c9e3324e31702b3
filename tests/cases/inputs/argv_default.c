#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv)
{
    int n = 1000;
    if (argc > 1)
        n = atoi(argv[1]);
    double *x = calloc(n, sizeof *x), *y = calloc(n, sizeof *y);
    fread(x, sizeof *x, n, stdin);
    for (int i = 0; i < n; i++)
        y[i] = 2.0 * x[i] + 1.0;
    fwrite(y, sizeof *y, n, stdout);
    return 0;
}
