/* A call graph with cycles, recursion, shared callees and a function that is never called. */
#define KEEP __attribute__((noinline))

static volatile unsigned long sink;

KEEP static void work(int steps)
{
    for (int i = 0; i < steps * 1000; i++)
        sink = sink / 7 + (unsigned long)i;
}

KEEP void unused(void)
{
    work(1);
}

KEEP void odd(int depth);

KEEP void even(int depth)
{
    for (int i = 0; i < 3000; i++)
        sink = sink / 3 + 1;
    if (depth)
        odd(depth - 1);
    sink++;
}

KEEP void odd(int depth)
{
    work(5);
    if (depth)
        even(depth - 1);
    sink++;
}

KEEP static void descend(int depth)
{
    work(2);
    if (depth)
        descend(depth - 1);
    sink++;
}

KEEP void cheap(void)
{
    for (int i = 0; i < 9; i++)
        work(1);
    even(3);
    sink++;
}

KEEP void dear(void)
{
    work(90);
    odd(8);
    descend(4);
    sink++;
}

int main(void)
{
    for (int i = 0; i < 500; i++) {
        cheap();
        dear();
    }
    return 0;
}
