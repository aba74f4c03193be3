package dev.tasklight.benchmarks;

import dev.tasklight.benchmarks.workloads.Contestant;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * A {@link Contestant} that stays alive between rounds. It ends with its input, so never outlives
 * us.
 */
final class ResidentJvm implements AutoCloseable {
  private final Process process;
  private final BufferedReader replies;
  private final Writer requests;
  private final Path log;

  ResidentJvm(List<String> command, Path log) {
    this.log = log;
    try {
      process = new ProcessBuilder(command).redirectError(log.toFile()).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    replies = process.inputReader(StandardCharsets.UTF_8);
    requests = process.outputWriter(StandardCharsets.UTF_8);
  }

  Figures run(List<String> words) {
    var later = CompletableFuture.delayedExecutor(Lab.TIME_LIMIT.toSeconds(), TimeUnit.SECONDS);
    var watchdog = CompletableFuture.runAsync(this::close, later);
    try {
      requests.write(String.join("\t", words) + "\n");
      requests.flush();
      StringJoiner output = new StringJoiner("\n");
      for (String line = replies.readLine();
          !Contestant.DONE.equals(line);
          line = replies.readLine()) {
        if (line == null) {
          throw new IllegalStateException(words + " failed or timed out\n" + Files.readString(log));
        }
        output.add(line);
      }
      return Figures.parse(output.toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      watchdog.cancel(false);
    }
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
