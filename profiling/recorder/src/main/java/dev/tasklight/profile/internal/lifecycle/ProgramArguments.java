package dev.tasklight.profile.internal.lifecycle;

import java.util.List;

/** Finds the arguments of {@code main} in a program that has not handed them over. */
public final class ProgramArguments {
  private ProgramArguments() {}

  static List<String> find() {
    String[] command = System.getProperty("sun.java.command", "").split(" ", 2);
    String[] ofJvm = ProcessHandle.current().info().arguments().orElse(new String[0]);
    return command.length < 2 ? List.of() : split(command[1], List.of(ofJvm));
  }

  /**
   * The JVM joins the arguments with spaces, but only their bounds show where a secret ends. The
   * process's own command line has the bounds, unless the arguments came from a file. Then they
   * count as one, of which nothing after a secret's name is recorded.
   */
  public static List<String> split(String joined, List<String> ofJvm) {
    int from = ofJvm.size();
    int length = -1;
    while (from > 0 && length < joined.length()) {
      length += ofJvm.get(--from).length() + 1;
    }
    List<String> tail = ofJvm.subList(from, ofJvm.size());
    return String.join(" ", tail).equals(joined) ? tail : List.of(joined);
  }
}
