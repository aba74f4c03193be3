package dev.tasklight.internal.world;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.Graph;
import dev.tasklight.Run;
import dev.tasklight.World;
import dev.tasklight.comm.internal.failure.Failure;
import dev.tasklight.comm.internal.launch.Transports;
import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.internal.run.FullHeap;
import dev.tasklight.internal.run.Runs;
import dev.tasklight.internal.run.SeenFailures;
import dev.tasklight.internal.run.Services;
import dev.tasklight.internal.run.ThreadContexts;
import dev.tasklight.internal.schedule.Threads;
import dev.tasklight.testing.Command;
import dev.tasklight.trace.Note;
import dev.tasklight.trace.Signal;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Timer;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JvmExitTest {
  @Test
  void anExitWithAFullHeapStillReachesTheOtherRanks() {
    Command.Result job =
        Command.quickJava(
                "-Xmx8m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                ExitWithFullHeap.class.getName())
            .run();
    assertThat(job.out()).as(job.err()).contains("rank 1 exited without closing its World");
  }

  @Test
  void aSignalLeavesTheRecordThatTheAnalysesLookFor(@TempDir Path dir) throws IOException {
    Command.Result job =
        Command.quickJava(Signalled.class.getName(), "--profile=trace(dir=" + dir + ")").run();
    try (Trace trace = Trace.open(dir)) {
      assertThat(trace.signals()).as(job.err()).extracting(Signal::name).containsExactly("SIGTERM");
      assertThat(trace.notes()).extracting(Note::text).containsOnlyOnce("the process got SIGTERM");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "unfenced | 1 | rank 0 exited during its run of graph 'g' with work that no fence has covered",
        "failed   | 1 | task 0 failed on rank 0: java.io.IOException: planted",
        "hook     | 1 | rank 0 closed its run of graph 'g' with work that no fence has covered",
        "status   | 3 | with work that no fence has covered",
        "pool     | 1 | with work that no fence has covered",
        "fenced   | 0 | ''",
      })
  void aProgramThatEndsWithItsWorldOpenFailsIfThatLosesSomething(
      String how, int exitCode, String error) {
    Command.Result job =
        Command.java("-XX:TieredStopAtLevel=1", Forgetful.class.getName(), how).run();

    assertThat(job.exitCode()).as(job.err()).isEqualTo(exitCode);
    assertThat(job.err()).contains(error);
    assertThat(job.err().isEmpty()).as(job.err()).isEqualTo(error.isEmpty());
    assertThat(job.out()).contains("the program's hook has finished");
  }

  static final class Forgetful {
    public static void main(String[] args) throws InterruptedException {
      World world = World.init(args);
      String how = world.args()[0];
      Runtime.getRuntime().addShutdownHook(new Thread(() -> save(world, how)));
      Graph g = world.graph("g");
      var task = g.longTemplate("task");
      task.body(
          (k, t) -> {
            if (how.equals("failed")) {
              throw new IOException("planted");
            }
          });
      Run run = g.start();
      run.invoke(task, 0);
      while (how.equals("failed") && !((Rank) world).services().failures().hasFailed(0)) {
        Thread.sleep(1);
      }
      if (how.equals("fenced")) {
        run.fence();
      } else if (how.equals("status")) {
        System.exit(3);
      }
    }

    private static void save(World world, String how) {
      Threads.sleep(Duration.ofMillis(200));
      System.out.println("the program's hook has finished");
      if (how.equals("hook")) {
        world.close();
      } else if (how.equals("pool")) {
        Executors.newFixedThreadPool(1).execute(() -> {});
        new Timer(false).purge();
      }
    }
  }

  static final class Signalled {
    public static void main(String[] args) throws InterruptedException {
      World.init(args);
      Command.of("sh", "-c", "kill -TERM " + ProcessHandle.current().pid()).run();
      Thread.sleep(Long.MAX_VALUE);
    }
  }

  /** Rank 1 exits with just enough room to start its hook. Rank 0 prints what it hears. */
  static final class ExitWithFullHeap {
    private static final int SLEEPERS = 12;
    private static final int FRAMES = 5_000;
    private static Object[] hoard;
    private static byte[] room = new byte[16 << 10];

    public static void main(String[] args) throws InterruptedException {
      List<Transport> transports = Transports.inProcess(2);
      Services peer = BareRank.on(transports.get(0));
      Services rank = BareRank.on(transports.get(1));
      ThreadContexts contexts = new ThreadContexts(rank.scheduler(), rank.recorder());
      SeenFailures seen = new SeenFailures();
      FullHeap fullHeap = new FullHeap(rank);
      Runs runs = new Runs(rank, contexts, seen, fullHeap, Shutdown.BODY_PATIENCE);
      new Shutdown(rank, contexts, runs, fullHeap, seen, null, null, true);
      Caller listener = new Caller(peer.recorder().attach(ThreadRole.USER, "peer"));
      peer.messenger().progress(listener);
      // The hook lists all stacks to find a signal. These outweigh the reserve, so that fails.
      CountDownLatch ready = new CountDownLatch(SLEEPERS + 1);
      for (int i = 0; i < SLEEPERS; i++) {
        new Thread(null, () -> sleepBelow(FRAMES, ready), "sleeper", 4 << 20).start();
      }
      new Thread(() -> listen(peer, listener, ready)).start();
      ready.await();
      FullHeap.takeReserve();
      fillHeap();
      room = null;
      System.exit(0);
    }

    private static void sleepBelow(int frames, CountDownLatch ready) {
      if (frames > 0) {
        sleepBelow(frames - 1, ready);
      }
      ready.countDown();
      while (true) {
        LockSupport.park();
      }
    }

    private static void listen(Services peer, Caller listener, CountDownLatch ready) {
      while (!peer.failures().isRankLost()) {
        peer.messenger().progress(listener);
        LockSupport.parkNanos(1_000_000);
        if (ready.getCount() == 1) {
          ready.countDown();
        }
      }
      System.out.println(peer.failures().find(Failure.JOB).message());
      Runtime.getRuntime().halt(0);
    }

    private static void fillHeap() {
      for (int length = 1 << 12; length > 0; length /= 64) {
        try {
          while (true) {
            Object[] link = new Object[length];
            link[0] = hoard;
            hoard = link;
          }
        } catch (OutOfMemoryError full) {
          // Shorter links may still fit.
        }
      }
    }
  }
}
