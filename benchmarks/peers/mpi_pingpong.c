/* mpi_pingpong BYTES HOPS: the one-way time of a message between two ranks. */
#include <mpi.h>
#include <string.h>

#include "peer.h"

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  require(argc == 3, "usage: mpi_pingpong BYTES HOPS");
  int rank, bytes = atoi(argv[1]);
  long hops = atol(argv[2]) / 2 * 2;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  long *value = malloc(bytes);
  memset(value, 1, bytes);

  double begin = 0;
  for (int run = 0; run < 2; run++) {
    value[0] = 0;
    MPI_Barrier(MPI_COMM_WORLD);
    begin = now_ns();
    for (long hop = 0; hop < hops; hop++) {
      if (hop % 2 == rank) {
        value[0]++;
        MPI_Send(value, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD);
      } else {
        MPI_Recv(value, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      }
    }
  }
  if (rank == 0) printf("ns_per_task: %.2f\n", (now_ns() - begin) / (double)hops);
  require(value[0] == hops, "wrong number of hops");
  free(value);
  return MPI_Finalize();
}
