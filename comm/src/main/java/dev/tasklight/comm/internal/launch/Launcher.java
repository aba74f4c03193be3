package dev.tasklight.comm.internal.launch;

/** The kind of program that started a rank. */
enum Launcher {
  /** Plain {@code java}: the job is this one process. */
  NONE,
  /** {@code tasklight run --launcher local}, or a script that sets the same variables. */
  LOCAL,
  OPEN_MPI,
  /** The mpirun of MPICH and of the libraries derived from it. */
  HYDRA,
  SRUN,
  /** Any other launcher that serves PMI-1 or PMIx. */
  OTHER_PMI,
  MPJRUN
}
