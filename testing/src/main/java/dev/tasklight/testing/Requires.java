package dev.tasklight.testing;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;

/** Skips a test that this machine cannot run, except under {@code CI=true}, where it fails. */
public final class Requires {
  private Requires() {}

  /** Returns where the program is on the PATH, unless its name is absolute. */
  public static Path program(String name) {
    for (String directory :
        System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
      Path candidate = Path.of(directory).resolve(name);
      if (Files.isRegularFile(candidate) && Files.isExecutable(candidate)) {
        return candidate;
      }
    }
    return unmet(name + " is not on the PATH");
  }

  public static void root() {
    that("root".equals(System.getProperty("user.name")), "this test needs root");
  }

  public static void that(boolean available, String reasonIfNot) {
    if (!available) {
      unmet(reasonIfNot);
    }
  }

  private static Path unmet(String reason) {
    return "true".equals(System.getenv("CI")) ? Assertions.fail(reason) : Assumptions.abort(reason);
  }
}
