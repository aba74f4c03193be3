/* openblas_potrf N: OpenBLAS's own threaded factorisation of the cholesky example's matrix. */
#include "peer.h"

void dpotrf_(const char *uplo, const int *n, double *a, const int *lda, int *info, size_t uplo_len);

static double gflops(int n) {
  double *a = malloc(sizeof(double) * n * n);
  require(a != NULL, "out of memory");
  for (long j = 0; j < n; j++) {
    for (long i = j; i < n; i++) a[j * n + i] = (double)(j + 1) / (double)(i + 1);
  }
  int info;
  double begin = now_ns();
  dpotrf_("L", &n, a, &n, &info, 1);
  double ns = now_ns() - begin;
  require(info == 0, "dpotrf failed");
  free(a);
  return (double)n * n * n / 3 / ns;
}

int main(int argc, char **argv) {
  require(argc == 2, "usage: openblas_potrf N");
  int n = atoi(argv[1]);
  gflops(n / 4 + 1);
  printf("gflops: %.3f\n", gflops(n));
}
