package dev.tasklight.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** An outside program, run to its end within a time limit, or killed with all that it started. */
public final class Command {
  /** What a finished command left behind. */
  public record Result(int exitCode, String out, String err) {
    /** Returns the standard output, or fails the test with both streams. */
    public String outOrFail() {
      if (exitCode != 0) {
        throw new AssertionError("exit code " + exitCode + "\n" + out + err);
      }
      return out;
    }
  }

  private final ProcessBuilder builder = new ProcessBuilder();
  private Duration limit = Duration.ofMinutes(2);

  private Command() {}

  public static Command of(Object... words) {
    return new Command().with(words);
  }

  /** Starts a command line with this JVM's {@code java} and class path. */
  public static Command java(Object... words) {
    return of(javaLine()).with(words);
  }

  /** The same for a JVM that lives for a moment, and so starts sooner without the full JIT. */
  public static Command quickJava(Object... words) {
    return java("-XX:TieredStopAtLevel=1").with(words);
  }

  public static List<String> javaLine() {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return List.of(java, "-cp", System.getProperty("java.class.path"));
  }

  /** The root of the source tree under test. */
  public static Path checkout() {
    return Path.of(System.getProperty("checkout", "."));
  }

  /** Appends words. A list stands for its elements. */
  public Command with(Object... words) {
    for (Object word : Arrays.asList(words)) {
      if (word instanceof List<?> several) {
        with(several.toArray());
      } else {
        builder.command().add(word.toString());
      }
    }
    return this;
  }

  public List<String> line() {
    return List.copyOf(builder.command());
  }

  public Command in(Path directory) {
    builder.directory(directory.toFile());
    return this;
  }

  public Command env(String name, String value) {
    builder.environment().put(name, value);
    return this;
  }

  public Command within(Duration newLimit) {
    limit = newLimit;
    return this;
  }

  public Result run() {
    try (Running running = start()) {
      return running.await();
    }
  }

  /** Starts the command, for a test that acts on it while it runs. */
  public Running start() {
    try {
      Path out = Files.createTempFile("tasklight-test", ".out");
      Path err = Files.createTempFile("tasklight-test", ".err");
      Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      process.getOutputStream().close();
      return new Running(process, out, err);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A started command. Closing it kills whatever is left of it. */
  public final class Running implements AutoCloseable {
    private final Process process;
    private final Path out;
    private final Path err;

    private Running(Process process, Path out, Path err) {
      this.process = process;
      this.out = out;
      this.err = err;
    }

    public Process process() {
      return process;
    }

    public String outSoFar() {
      return read(out);
    }

    public Result await() {
      try {
        if (!process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS)) {
          throw new AssertionError(
              builder.command() + " still ran after " + limit + "\n" + read(out) + read(err));
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new AssertionError("interrupted while waiting for " + builder.command(), e);
      }
      return new Result(process.exitValue(), read(out), read(err));
    }

    @Override
    public void close() {
      List<ProcessHandle> descendants = process.descendants().toList();
      process.destroyForcibly();
      descendants.forEach(ProcessHandle::destroyForcibly);
      try {
        Files.deleteIfExists(out);
        Files.deleteIfExists(err);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
