#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(int argc, char **argv)
{
    int n = 1000, c;
    while ((c = getopt(argc, argv, "n:")) != -1)
        if (c == 'n')
            n = atoi(optarg);
    double *x = calloc(n, sizeof *x), *y = calloc(n, sizeof *y);
    fread(x, sizeof *x, n, stdin);
    for (int i = 0; i < n; i++)
        y[i] = 2.0 * x[i] + 1.0;
    fwrite(y, sizeof *y, n, stdout);
    return 0;
}
