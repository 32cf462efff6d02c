/* SPDX-License-Identifier: MIT
 * Requests whose bytes are counted later: receives as they complete, and persistent sends as they
 * start. */
#ifndef DWELL_MPI_REQUESTS_H
#define DWELL_MPI_REQUESTS_H

#include "wrapping.h"

struct dwell_mpi_request {
    bool is_persistent;
    int own;        /* a receive's: the source that is the rank itself; or MPI_PROC_NULL */
    uint32_t peer;  /* a send's */
    uint64_t bytes; /* a send's; zero for a receive */
};

void dwell_mpi_await(MPI_Request handle, struct dwell_mpi_request request);

/* Counts what has been received, unless it came from `own`. */
void dwell_mpi_receive(struct dwell_exchange *call, int own, const MPI_Status *status);

#endif
