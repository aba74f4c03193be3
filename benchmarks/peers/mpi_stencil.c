/* mpi_stencil ITER:STEPS...: taskbench's stencil_1d of width 2, a point on each of two ranks. */
#include <mpi.h>

#include "peer.h"

static double time_per_step(int rank, long iter, long steps) {
  MPI_Barrier(MPI_COMM_WORLD);
  double begin = now_ns();
  for (long step = 0; step < steps; step++) {
    require(compute(iter) < 0, "the kernel overflowed");
    long mine = 2 * step + rank, theirs;
    MPI_Sendrecv(&mine, 1, MPI_LONG, 1 - rank, 0, &theirs, 1, MPI_LONG, 1 - rank, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    require(theirs == 2 * step + 1 - rank, "an input came from the wrong task");
  }
  return (now_ns() - begin) / (double)steps;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 1; i < argc; i++) {
    long iter, steps;
    require(sscanf(argv[i], "%ld:%ld", &iter, &steps) == 2, "usage: mpi_stencil ITER:STEPS...");
    time_per_step(rank, iter, steps);
    double ns = time_per_step(rank, iter, steps);
    if (rank == 0) printf("ns_per_step_%ld: %.2f\n", iter, ns);
  }
  return MPI_Finalize();
}
