/* What the peers share. Each warms up, checks its result, and prints "name: value" lines. */
#ifndef PEER_H
#define PEER_H

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline double now_ns(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return (double)t.tv_sec * 1e9 + (double)t.tv_nsec;
}

static inline void require(int holds, const char *otherwise) {
  if (!holds) {
    fprintf(stderr, "%s\n", otherwise);
    exit(1);
  }
}

/* The compute_bound kernel of taskbench. */
static inline double compute(long rounds) {
  enum { LANES = 64 };
  static const volatile double start = -0.5;
  double a[LANES], sum = 0;
  for (int i = 0; i < LANES; i++) a[i] = start;
  for (long round = 0; round < rounds; round++) {
    for (int i = 0; i < LANES; i++) a[i] = a[i] * a[i] + a[i];
  }
  for (int i = 0; i < LANES; i++) sum += a[i];
  return sum;
}

#endif
