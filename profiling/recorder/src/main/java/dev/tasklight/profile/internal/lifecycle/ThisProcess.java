package dev.tasklight.profile.internal.lifecycle;

import dev.tasklight.trace.internal.support.Launcher;
import dev.tasklight.trace.internal.support.ProfileVariable;
import java.io.File;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the profiler can find out about the running program without being told. */
final class ThisProcess {
  private ThisProcess() {}

  /** The profile string of the system property or the environment, or null if neither has one. */
  static @Nullable String profile() {
    String variable = ProfileVariable.ownEnvironment().get(ProfileVariable.NAME);
    return System.getProperty(
        "tasklight.profile", variable == null || variable.isBlank() ? null : variable);
  }

  static boolean isLaunched() {
    return Launcher.of(System.getenv()) != Launcher.NONE;
  }

  /** Asks the class loader, since a class in a named module finds only that module's files. */
  static boolean hasRuntime() {
    return ThisProcess.class.getClassLoader().getResource("dev/tasklight/World.class") != null;
  }

  /** What to call the program, in its trace and in the name of its directory. */
  static String programName() {
    // Set by a launcher that knows better than the main class's name.
    String named = System.getProperty("tasklight.program", "");
    if (!named.isBlank()) {
      return named;
    }
    String main = command()[0];
    String name = main.replaceFirst("\\.(jar|java)$", "");
    int start = name.lastIndexOf(name.equals(main) ? '.' : File.separatorChar) + 1;
    return start < name.length() ? name.substring(start) : "program";
  }

  /** The arguments of {@code main}, for a program that has not handed them over. */
  static List<String> arguments() {
    String[] command = command();
    String[] ofJvm = ProcessHandle.current().info().arguments().orElse(new String[0]);
    return command.length < 2 ? List.of() : splitArguments(command[1], List.of(ofJvm));
  }

  /**
   * The JVM joins the arguments with spaces, but only their bounds show where a secret ends. The
   * process's own command line has the bounds, unless the arguments came from a file. Then they
   * count as one, of which nothing after a secret's name is recorded.
   */
  static List<String> splitArguments(String joined, List<String> ofJvm) {
    int from = ofJvm.size();
    int length = -1;
    while (from > 0 && length < joined.length()) {
      length += ofJvm.get(--from).length() + 1;
    }
    List<String> tail = ofJvm.subList(from, ofJvm.size());
    return String.join(" ", tail).equals(joined) ? tail : List.of(joined);
  }

  /** The main class or file, and then its arguments if it has any. */
  private static String[] command() {
    // "java Program.java" runs the compiler's launcher, with the file as its first argument.
    String command = System.getProperty("sun.java.command", "");
    return command.replaceFirst("^jdk\\.compiler/\\S+ ", "").split(" ", 2);
  }
}
