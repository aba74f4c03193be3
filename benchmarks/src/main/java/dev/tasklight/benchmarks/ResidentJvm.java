package dev.tasklight.benchmarks;

import dev.tasklight.benchmarks.workloads.Contestant;
import dev.tasklight.testing.Command;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A {@link Contestant}, or an mpirun of several, that stays alive between rounds. It is stopped
 * meanwhile, since even waiting ranks would take a little time from the side whose turn it is.
 */
final class ResidentJvm implements AutoCloseable {
  private static final int MOST_UNTIMED_RUNS = 5;
  private static final int SETTLED_COMPILER_MS = 200;

  private final Process process;
  private final BufferedReader replies;
  private final Writer requests;
  private final Path log;
  private final Set<List<String>> warmJobs = new HashSet<>();
  private boolean stopped;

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

  /** Runs a job, after untimed runs until the JIT has settled, if it is new here. */
  Figures run(List<String> words, Runnable afterUntimedRun) {
    setStopped(false);
    if (warmJobs.add(words)) {
      boolean settled = false;
      for (int i = 0; i < MOST_UNTIMED_RUNS && !settled; i++) {
        settled = runOnce(words).get("compiled_ms") < SETTLED_COMPILER_MS;
        afterUntimedRun.run();
      }
    }
    Figures figures = runOnce(words);
    setStopped(true);
    return figures;
  }

  private synchronized void setStopped(boolean wanted) {
    if (stopped != wanted) {
      stopped = wanted;
      List<Long> ids =
          Stream.concat(Stream.of(process.toHandle()), process.descendants())
              .map(ProcessHandle::pid)
              .toList();
      Command.of("sh", "-c", "kill -s \"$@\"", "sh", wanted ? "STOP" : "CONT").with(ids).run();
    }
  }

  private Figures runOnce(List<String> words) {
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
    setStopped(false);
    process.destroy();
    process.onExit().join();
  }
}
