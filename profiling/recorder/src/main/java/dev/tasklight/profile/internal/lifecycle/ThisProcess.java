package dev.tasklight.profile.internal.lifecycle;

import java.io.File;

/** What to call the running program, in its trace and in the name of its directory. */
public final class ThisProcess {
  /** Set by a launcher that knows better than the main class's name. */
  private static final String PROPERTY = "tasklight.program";

  private ThisProcess() {}

  public static String find() {
    String named = System.getProperty(PROPERTY, "");
    if (!named.isBlank()) {
      return named;
    }
    String main = System.getProperty("sun.java.command", "").split(" ", 2)[0];
    String name = main.replaceFirst("\\.(jar|java)$", "");
    int start = name.lastIndexOf(name.equals(main) ? '.' : File.separatorChar) + 1;
    return start < name.length() ? name.substring(start) : "program";
  }
}
