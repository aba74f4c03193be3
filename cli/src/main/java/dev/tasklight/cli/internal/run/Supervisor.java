package dev.tasklight.cli.internal.run;

import static dev.tasklight.cli.internal.command.CommandException.USAGE;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Runs a job's processes to their end. If one fails, or we are told to stop, all are ended. */
final class Supervisor {
  /** How long the others get to print their side of a failure, and then to obey SIGTERM. */
  private static final Duration GRACE = Duration.ofSeconds(3);

  private static final int KILLED_BY = 128;
  private static final int LAST_SIGNAL = 64;

  /**
   * How a job ended.
   *
   * @param cause empty if it succeeded
   */
  record Outcome(boolean wasUsage, String cause) {}

  private record Exit(String title, int code) {}

  private final Path scratch;
  private final List<ProcessHandle> processes = new ArrayList<>();
  private final BlockingQueue<Exit> exits = new LinkedBlockingQueue<>();
  private boolean ended;

  private Supervisor(Path scratch) {
    this.scratch = scratch;
  }

  static Outcome run(Starter starter, Job job) throws IOException, InterruptedException {
    Supervisor supervisor = new Supervisor(Files.createTempDirectory("tasklight-job"));
    Thread onSignal = new Thread(supervisor::end, "tasklight-end-job");
    Runtime.getRuntime().addShutdownHook(onSignal);
    try {
      return supervisor.supervise(starter, job);
    } finally {
      supervisor.end();
    }
  }

  private Outcome supervise(Starter starter, Job job) throws IOException, InterruptedException {
    List<ProcessSpec> steps = starter.plan(job, scratch);
    starter.prepare(job, scratch);
    List<String> prefix = dieWithParent(job);
    for (ProcessSpec step : steps) {
      start(prefix, step);
    }
    for (int running = steps.size(); running > 0; running--) {
      Exit exit = exits.take();
      int code = starter.exitCode(exit.code(), scratch);
      if (code != 0) {
        awaitAll(processes);
        boolean usage = code == USAGE || exits.stream().anyMatch(other -> other.code() == USAGE);
        boolean killed = code > KILLED_BY && code <= KILLED_BY + LAST_SIGNAL;
        String signal = killed ? " (signal " + (code - KILLED_BY) + ")" : "";
        return new Outcome(usage, exit.title() + " ended with exit code " + code + signal);
      }
    }
    return new Outcome(false, "");
  }

  /**
   * Words to put before a command so that the kernel ends it even if this process is killed. There
   * are none if util-linux's setpriv is missing.
   */
  private static List<String> dieWithParent(Job job) {
    return Tool.find("setpriv", job.env())
        .filter(setpriv -> setpriv.ask("--pdeathsig", "TERM", "true").isPresent())
        .map(setpriv -> List.of(setpriv.path().toString(), "--pdeathsig", "TERM"))
        .orElse(List.of());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Adding to the queue cannot fail.
  private synchronized void start(List<String> prefix, ProcessSpec step) throws IOException {
    if (ended) {
      throw new IOException("the job was stopped while it started");
    }
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(prefix.stream(), step.words().stream()).toList())
            .inheritIO();
    builder.environment().putAll(step.variables());
    if (!processes.isEmpty()) {
      builder.redirectInput(new File("/dev/null"));
    }
    Process process = builder.start();
    processes.add(process.toHandle());
    process.onExit().thenRun(() -> exits.add(new Exit(step.title(), process.exitValue())));
  }

  private synchronized void end() {
    if (ended) {
      return;
    }
    ended = true;
    List<ProcessHandle> alive = processes.stream().filter(ProcessHandle::isAlive).toList();
    List<ProcessHandle> family =
        alive.stream()
            .flatMap(child -> Stream.concat(Stream.of(child), child.descendants()))
            .toList();
    alive.forEach(ProcessHandle::destroy);
    awaitAll(alive);
    family.forEach(ProcessHandle::destroyForcibly);
    awaitAll(alive);
    try (Stream<Path> files = Files.walk(scratch)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    } catch (IOException | UncheckedIOException e) {
      System.err.println("tasklight: cannot remove " + scratch + ": " + e.getMessage());
    }
  }

  private static void awaitAll(List<ProcessHandle> handles) {
    long deadlineNs = System.nanoTime() + GRACE.toNanos();
    while (handles.stream().anyMatch(ProcessHandle::isAlive)
        && System.nanoTime() - deadlineNs < 0) {
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
    }
  }
}
