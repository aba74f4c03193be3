package dev.tasklight.benchmarks.workloads;

import dev.tasklight.World;

/** The least that a Tasklight job does. */
public final class Empty {
  private Empty() {}

  public static void main(String[] args) {
    World.init(args).close();
  }
}
