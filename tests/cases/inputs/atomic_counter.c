#include <stdatomic.h>
void tick(long n, atomic_long *count)
{
    for (long i = 0; i < n; i++)
        atomic_fetch_add_explicit(count, 1, memory_order_relaxed);
}
