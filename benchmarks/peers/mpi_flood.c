/* mpi_flood N: the time per message of a one-way stream of 8-byte messages. */
#include <mpi.h>

#include "peer.h"

enum { WINDOW = 64 };

static long blocking(int rank, long n) {
  long intact = 0;
  for (long k = 0; k < n; k++) {
    long value = k;
    if (rank == 0) {
      MPI_Send(&value, 1, MPI_LONG, 1, 0, MPI_COMM_WORLD);
    } else {
      MPI_Recv(&value, 1, MPI_LONG, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    intact += value == k;
  }
  return intact;
}

static long windowed(int rank, long n) {
  long intact = 0, values[WINDOW];
  MPI_Request requests[WINDOW];
  for (long first = 0; first < n; first += WINDOW) {
    int count = n - first < WINDOW ? (int)(n - first) : WINDOW;
    for (int i = 0; i < count; i++) {
      if (rank == 0) {
        values[i] = first + i;
        MPI_Isend(&values[i], 1, MPI_LONG, 1, 0, MPI_COMM_WORLD, &requests[i]);
      } else {
        MPI_Irecv(&values[i], 1, MPI_LONG, 0, 0, MPI_COMM_WORLD, &requests[i]);
      }
    }
    MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < count; i++) intact += values[i] == first + i;
  }
  return intact;
}

static double time_per_message(long (*flood)(int, long), int rank, long n) {
  double begin = 0;
  for (int run = 0; run < 2; run++) {
    MPI_Barrier(MPI_COMM_WORLD);
    begin = now_ns();
    require(flood(rank, n) == n, "a message was wrong");
    MPI_Barrier(MPI_COMM_WORLD);
  }
  return (now_ns() - begin) / (double)n;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  require(argc == 2, "usage: mpi_flood N");
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  /* Which style is quicker depends on the library, so the better one counts. */
  double a = time_per_message(blocking, rank, atol(argv[1]));
  double b = time_per_message(windowed, rank, atol(argv[1]));
  if (rank == 0) printf("ns_per_task: %.2f\n", a < b ? a : b);
  return MPI_Finalize();
}
