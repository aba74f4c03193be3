package dev.tasklight.workloads.internal.taskbench;

/** The ways in which a point can depend on points of the step before. */
enum PatternType {
  TRIVIAL,
  NO_COMM,
  STENCIL_1D,
  STENCIL_1D_PERIODIC,
  DOM,
  TREE,
  FFT,
  ALL_TO_ALL,
  NEAREST,
  SPREAD
}
