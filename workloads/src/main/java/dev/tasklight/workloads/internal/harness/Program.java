package dev.tasklight.workloads.internal.harness;

import dev.tasklight.World;

/** One rank's part of a bundled program. Its constructor reads its {@link Options}. */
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
