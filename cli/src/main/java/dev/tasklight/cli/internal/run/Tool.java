package dev.tasklight.cli.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** An outside program. */
public record Tool(Path path) {
  private static final int PATIENCE_S = 10;

  /** Looks on the PATH, unless the name has a slash. */
  public static Optional<Tool> find(String name, Map<String, String> env) {
    Stream<Path> candidates =
        name.contains("/")
            ? Stream.of(Path.of(name))
            : Stream.of(env.getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .map(directory -> Path.of(directory, name));
    return candidates
        .filter(Files::isRegularFile)
        .filter(Files::isExecutable)
        .findFirst()
        .map(Path::toAbsolutePath)
        .map(Tool::new);
  }

  static Tool require(String name, Map<String, String> env) {
    return find(name, env)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "found no " + name + "; see 'tasklight doctor', or use --launcher local"));
  }

  /** The file itself, with links followed. */
  Path realPath() {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The few lines that it prints when run with these arguments; none if it fails or hangs. */
  Optional<String> ask(String... arguments) {
    List<String> line = new ArrayList<>(List.of(path.toString()));
    line.addAll(List.of(arguments));
    try {
      Process process = new ProcessBuilder(line).redirectErrorStream(true).start();
      try (InputStream answer = process.getInputStream()) {
        process.getOutputStream().close();
        boolean answered =
            process.waitFor(PATIENCE_S, TimeUnit.SECONDS) && process.exitValue() == 0;
        return answered ? Optional.of(new String(answer.readAllBytes(), UTF_8)) : Optional.empty();
      } finally {
        process.destroyForcibly();
      }
    } catch (IOException e) {
      return Optional.empty();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Optional.empty();
    }
  }
}
