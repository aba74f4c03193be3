package dev.tasklight.cli.internal.run;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The main class of a rank under mpjrun, where all ranks are threads of one JVM. It turns a rank's
 * failure into that JVM's exit code, which MPJ Express would make 0.
 */
public final class MpjrunRank {
  /**
   * Put before each of the program's arguments, or mpjrun would act on {@code -h} or {@code -np}.
   */
  static final String ESCAPE = "+";

  /**
   * The property that names a file for a failed rank to create. The JVM's exit code is that of the
   * first rank to exit, which may have succeeded.
   */
  static final String FAILURE_FILE = "tasklight.mpjrun.failure";

  private static final int MPJ_WORDS = 3;

  /** Time for the other ranks to print their side of a failure. */
  private static final long GRACE_MS = 1000;

  private MpjrunRank() {}

  /** Takes {@code RANK RANKS DEVICE CLASS ARGS...}. */
  public static void main(String[] words) throws InterruptedException, IOException {
    List<String> args = new ArrayList<>(List.of(words).subList(0, MPJ_WORDS));
    Stream.of(words).skip(MPJ_WORDS + 1).forEach(word -> args.add(word.substring(ESCAPE.length())));
    int exitCode;
    try {
      exitCode = run(Class.forName(words[MPJ_WORDS]), args);
    } catch (ReflectiveOperationException | LinkageError e) {
      System.err.print("rank " + words[0] + ": ");
      (e instanceof InvocationTargetException call ? call.getTargetException() : e)
          .printStackTrace();
      exitCode = 1;
    }
    if (exitCode != 0) {
      try {
        Files.writeString(Path.of(System.getProperty(FAILURE_FILE)), "");
      } finally {
        Thread.sleep(GRACE_MS);
        System.exit(exitCode);
      }
    }
  }

  private static int run(Class<?> program, List<String> args) throws ReflectiveOperationException {
    if (program.getName().equals(Program.EXAMPLES)) {
      // Its main would exit, and so end the ranks that have not finished.
      String name = args.remove(MPJ_WORDS);
      return (int)
          program
              .getMethod("run", String.class, String[].class)
              .invoke(null, name, args.toArray(String[]::new));
    }
    Method main = program.getMethod("main", String[].class);
    main.setAccessible(true);
    main.invoke(null, (Object) args.toArray(String[]::new));
    return 0;
  }
}
