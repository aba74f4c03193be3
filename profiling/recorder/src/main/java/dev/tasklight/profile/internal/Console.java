package dev.tasklight.profile.internal;

/** How the profiler speaks to the user: a line on stderr. */
public final class Console {
  private Console() {}

  public static void say(String line) {
    System.err.println("tasklight: " + line);
  }
}
