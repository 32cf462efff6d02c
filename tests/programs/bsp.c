/* Three supersteps of BSPlib, in each of which process 0 has the most traffic. */
#include "subject.h"

int bsp_pid(void);
void bsp_sync(void);
void bsp_put(int peer, const void *from, void *to, int offset, int bytes);
void bsp_get(int peer, const void *from, int offset, void *to, int bytes);
void bsp_send(int peer, const void *tag, const void *payload, int bytes);
void run_all(void (*function)(void));

static char data[100];

KEEP void put(void)
{
    bsp_put(0, data, data, 0, 30);
    bsp_sync();
}

KEEP void get(void)
{
    bsp_get(0, data, 0, data, 60);
    bsp_sync();
}

KEEP void send(void)
{
    for (int i = 0; i < 3 && bsp_pid() == 0; i++)
        bsp_send(i, NULL, data, 90);
    bsp_sync();
}

KEEP void program(void)
{
    put();
    get();
    send();
    FENCE();
}

int main(void)
{
    run_all(program);
    return 0;
}
