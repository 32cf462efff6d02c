/* SPDX-License-Identifier: MIT
 *
 * Four clerks handle orders. Each holds the ledger's lock while it waits for a slow device. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define KEEP __attribute__((noinline))

enum { CLERKS = 4, ORDERS = 25, DEVICE_US = 2000 };

static pthread_mutex_t ledger = PTHREAD_MUTEX_INITIALIZER;
static long takings;

KEEP static long price(long order)
{
    for (int i = 0; i < 100000; i++)
        order = (order * 31 + i) % 1009;
    return order;
}

KEEP static void print_receipt(void)
{
    usleep(DEVICE_US);
}

KEEP static void book(long amount)
{
    pthread_mutex_lock(&ledger);
    takings += amount;
    print_receipt();
    pthread_mutex_unlock(&ledger);
}

static void *clerk(void *unused)
{
    for (long order = 0; order < ORDERS; order++)
        book(price(order));
    return unused;
}

KEEP static void open_shop(void)
{
    pthread_t clerks[CLERKS];
    for (int i = 0; i < CLERKS; i++)
        pthread_create(&clerks[i], NULL, clerk, NULL);
    for (int i = 0; i < CLERKS; i++)
        pthread_join(clerks[i], NULL);
}

int main(void)
{
    open_shop();
    printf("%ld taken\n", takings);
    return system("sleep 0.05") == 0 ? EXIT_SUCCESS : EXIT_FAILURE; // NOLINT(cert-env33-c)
}
