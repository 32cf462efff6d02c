/* See crowd.c. */
int own_rank, all_ranks;

int bsp_pid(void)
{
    return own_rank;
}

int bsp_nprocs(void)
{
    return all_ranks;
}

void bsp_sync(void)
{
}

void bsp_put(int peer, const void *from, void *to, int offset, int bytes)
{
    (void)peer, (void)from, (void)to, (void)offset, (void)bytes;
}
