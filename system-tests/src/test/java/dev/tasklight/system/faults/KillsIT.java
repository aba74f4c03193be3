package dev.tasklight.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tasklight.system.support.InProcess;
import dev.tasklight.system.support.Launching;
import dev.tasklight.testing.Command;
import dev.tasklight.testing.Mpirun;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.Note;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Ends real jobs at random instants, and holds what is merged against the program's own count. Each
 * fate comes once, or in turn for {@code -Dkills=N} jobs. {@code -Dkills.seed} picks other jobs.
 */
class KillsIT {
  enum Fate {
    KILL_ONE,
    KILL_ALL,
    TERM_ALL,
    CTRL_C,
    EXIT_IN_A_TASK,
    OUT_OF_MEMORY
  }

  record Kill(Fate fate, Mpirun mpirun, String transport, int ranks, int victim, int afterMs) {}

  @TempDir Path directory;
  private Victim.Ledger ledger;

  static Stream<Kill> kills() {
    Fate[] fates = Fate.values();
    Random random = new Random(Long.getLong("kills.seed", 1));
    return IntStream.range(0, Integer.getInteger("kills", fates.length))
        .mapToObj(
            n -> {
              int round = n / fates.length;
              int ranks = round == 0 ? 2 : 2 + random.nextInt(3);
              return new Kill(
                  fates[n % fates.length],
                  // Open MPI waits a second or two before it ends a job, so it comes second.
                  (n == 0 || round % 2 == 1) ? Mpirun.OPEN_MPI : Mpirun.MPICH,
                  (n + round / 2) % 2 == 0 ? "tcp" : "mpi",
                  ranks,
                  random.nextInt(ranks),
                  random.nextInt(round == 0 ? 300 : 1500));
            });
  }

  @ParameterizedTest
  @MethodSource("kills")
  void everyEventUpToTheEndIsRecovered(Kill kill) throws Exception {
    ledger = Victim.Ledger.open(directory);
    Command.Result job = runAndEnd(kill);

    Path merged = directory.resolve("run/trace.tlt");
    // After a task has failed, the ranks leave together and merge the trace themselves.
    if (kill.fate != Fate.OUT_OF_MEMORY || !merged.toFile().exists()) {
      InProcess.tasklight("merge", merged.getParent()).outOrFail();
    }
    long steps = assertEveryStepIsIn(merged, kill);
    String report = InProcess.tasklight("report", merged).outOrFail();
    List<Integer> incomplete = new ArrayList<>();
    JsonNode check = Launching.json("check", merged);
    check.get("incomplete_ranks").forEach(rank -> incomplete.add(rank.asInt()));
    System.out.println(kill + ": " + steps + " steps, all traced; incomplete: " + incomplete);

    assertThat(check.get("dropped_events").asLong()).isZero();
    for (int rank = 0; rank < kill.ranks; rank++) {
      // A rank that outlives the first to die interrupts its tasks.
      assertThat(report).as("%s", job).containsPattern("(running|failed) +vigil\\(\\w*=?" + rank);
    }
    switch (kill.fate) {
      case OUT_OF_MEMORY -> assertThat(report).contains("OutOfMemoryError");
      case EXIT_IN_A_TASK -> {
        assertThat(incomplete).contains(kill.victim);
        assertThat(report).contains("exited without closing").containsPattern("running +step");
        assertThat(report).containsPattern("running +vigil\\(\\w*=?" + kill.victim);
      }
      case CTRL_C -> assertThat(incomplete).as("%s", job).isNotEmpty();
      default -> {
        assertThat(incomplete).as("%s", job).contains(kill.victim);
        assertThat(report).containsPattern("running +vigil\\(\\w*=?" + kill.victim);
      }
    }
  }

  private Command.Result runAndEnd(Kill kill) throws InterruptedException {
    // A shell that runs this in the background would have it ignore Ctrl-C.
    Command command =
        Command.of("env", "--default-signal=INT", kill.mpirun.line(kill.ranks))
            .with(Command.javaLine(), Launching.QUICK_JVM, "-Xmx48m", Victim.class.getName())
            .with("--threads", 2, "--transport", kill.transport, "--profile=trace(dir=run)")
            .in(directory);
    try (Command.Running job = command.start()) {
      Launching.await(job, "every vigil", () -> !pids(kill).contains(0L));
      Thread.sleep(kill.afterMs);
      List<ProcessHandle> ranks =
          pids(kill).stream().map(pid -> ProcessHandle.of(pid).orElseThrow()).toList();
      try {
        strike(kill, job);
        Command.Result result = job.await();
        Launching.awaitEnd(ranks);
        return result;
      } finally {
        ranks.forEach(ProcessHandle::destroyForcibly);
      }
    }
  }

  private void strike(Kill kill, Command.Running job) {
    switch (kill.fate) {
      case KILL_ONE -> Launching.signal("KILL", ledger.pid(kill.victim));
      case KILL_ALL -> Launching.signal("KILL", ledger.pid(kill.victim), pids(kill));
      case TERM_ALL -> Launching.signal("TERM", ledger.pid(kill.victim), pids(kill));
      case CTRL_C -> Launching.signal("INT", job.process().pid());
      case EXIT_IN_A_TASK -> ledger.order(kill.victim, Victim.Order.EXIT);
      case OUT_OF_MEMORY -> ledger.order(kill.victim, Victim.Order.FILL_THE_HEAP);
    }
  }

  private List<Long> pids(Kill kill) {
    return IntStream.range(0, kill.ranks).mapToObj(ledger::pid).toList();
  }

  /** A task's begin is recorded before its body counts it, and its end before the next can run. */
  private long assertEveryStepIsIn(Path merged, Kill kill) throws IOException {
    long[] begun = new long[Victim.CHAINS];
    long[] ended = new long[Victim.CHAINS];
    try (Trace trace = Trace.open(merged)) {
      trace.read(
          new TraceVisitor() {
            @Override
            public void taskBegin(TracedThread thread, long timeNs, TracedTask task) {
              countIfNext(begun, task);
            }

            @Override
            public void taskEnd(TracedThread thread, long timeNs, TracedTask task, Ending ending) {
              if (ending == Ending.NORMAL) {
                countIfNext(ended, task);
              }
            }
          });
      assertThat(trace.damage()).isEmpty();
      if (kill.fate == Fate.TERM_ALL) {
        assertThat(trace.notes()).extracting(Note::text).anyMatch(n -> n.endsWith("got SIGTERM"));
      }
    }
    for (int chain = 0; chain < Victim.CHAINS; chain++) {
      long counted = ledger.steps(chain);
      assertThat(begun[chain]).as("begun in chain %d", chain).isBetween(counted, counted + 1);
      assertThat(ended[chain]).as("ended in chain %d", chain).isBetween(counted - 1, counted);
    }
    return IntStream.range(0, Victim.CHAINS).mapToLong(ledger::steps).sum();
  }

  /** So a chain's count stops at the first step that the trace lacks. */
  private static void countIfNext(long[] counts, TracedTask task) {
    if (task.template().name().equals("step")) {
      long key = (Long) task.key().values().iterator().next();
      int chain = (int) (key % Victim.CHAINS);
      counts[chain] += key / Victim.CHAINS == counts[chain] ? 1 : 0;
    }
  }
}
