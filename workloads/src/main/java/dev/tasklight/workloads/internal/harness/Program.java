package dev.tasklight.workloads.internal.harness;

import dev.tasklight.World;

/**
 * One rank's part of a bundled program. It declares its arguments as fields with picocli's
 * annotations, which {@link Arguments} sets before {@link #load} is called.
 */
public interface Program {
  /**
   * Reads or makes this rank's input, without talking to other ranks.
   *
   * @throws BadInputException if the input cannot be used
   */
  default void load(World world) {}

  /** Computes, and checks the answer. */
  Results run(World world);
}
