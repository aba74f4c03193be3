package dev.tasklight.profile.internal.record;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.profile.Region;
import dev.tasklight.profile.internal.config.ReportOptions.Layout;
import dev.tasklight.profile.internal.lifecycle.Runs;
import dev.tasklight.testing.Command;
import dev.tasklight.testing.Jdk;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManyThreadsTest {
  private static final RegionName REQUEST = RegionName.of("request", TracedRegion.Kind.REGION, 0);
  private static final int AT_ONCE = 50_000;

  @TempDir Path dir;

  @Test
  void fiftyThousandStreamsFitASmallHeapAndAKillLosesNoEvent() throws IOException {
    Command.Result result = Command.java("-Xmx96m", ManyStreams.class.getName(), dir).run();

    assertThat(result.exitCode()).as(result.err()).isZero();
    assertThat(result.out()).containsPattern("request .* " + AT_ONCE);
    long bytes = 0;
    for (String file : Runs.files(dir)) {
      bytes += Files.size(dir.resolve(file));
    }
    assertThat(bytes / AT_ONCE).isLessThan(1200);
    assertThat(Collections.frequency(Runs.annotations(dir), "last")).isEqualTo(AT_ONCE);
  }

  @Test
  void fiftyThousandVirtualThreadsAreTracedAndReportedIn256MiB() throws IOException {
    String profile = "-Dtasklight.profile=trace(dir=" + dir + "),report(output=stdout)";
    Command.Result result =
        Command.of(Jdk.JDK_25.javaLine(), "-Xmx256m", profile, Requests.class.getName()).run();

    assertThat(result.exitCode()).as(result.err()).isZero();
    assertThat(result.out()).containsPattern("request .* " + AT_ONCE);
    assertThat(Collections.frequency(Runs.annotations(dir), "+request")).isEqualTo(AT_ONCE);
  }

  @Test
  void threadsWithoutARingKeepEveryEventWhateverItsSize() throws Exception {
    Recorder recorder = Runs.start(dir, "trace(dir=DIR),report");
    List<String> marks = IntStream.range(0, 200).mapToObj(i -> i + "x".repeat(i * 5)).toList();
    Phaser together = new Phaser(150);
    Runnable work =
        () -> {
          ThreadRecorder thread = recorder.attach(ThreadRole.USER, "t");
          together.arriveAndAwaitAdvance();
          for (int i = 0; i < marks.size(); i++) {
            if (i % 2 == 0) {
              thread.enter(REQUEST, 0);
            }
            thread.mark(marks.get(i));
          }
          together.arriveAndAwaitAdvance();
        };
    List<Thread> threads = Stream.generate(() -> new Thread(work)).limit(150).toList();
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }

    assertThat(marksOfEachThread()).hasSize(150).containsOnly(marks);
    Runs.finish(recorder);
    assertThat(marksOfEachThread()).hasSize(150).containsOnly(marks);
  }

  @Test
  void laterThreadsContinueTheStreamsOfDeadOnes() throws Exception {
    Recorder recorder = Runs.start(dir, "trace(dir=DIR)");
    recorder.threads.limitOwnStreams(2);
    CounterName requests = CounterName.of("requests", "");
    List<String> expected = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      String name = "thread " + i;
      Runnable work =
          () -> {
            ThreadRecorder thread = recorder.attach(ThreadRole.USER, name);
            thread.enter(REQUEST, 0); // Left open, which must not affect the next thread.
            thread.mark(name);
            thread.add(requests, 1);
          };
      Thread thread = new Thread(work);
      thread.start();
      thread.join();
      expected.add(name);
    }
    assertThat(recorder.threads.total(requests)).isEqualTo(100);
    Runs.finish(recorder);

    assertThat(Runs.annotations(dir)).containsSubsequence(expected);
    assertThat(Runs.annotations(dir)).containsSequence("thread 50", "-", "+request", "thread 51");
    try (Trace trace = Trace.open(dir)) {
      assertThat(trace.threads())
          .filteredOn(thread -> thread.role() == ThreadRole.USER)
          .extracting(TracedThread::name)
          .containsExactly("thread 0", "thread 1", AttachedThreads.LATER_THREADS);
      assertThat(Long.parseLong(trace.ranks().get(0).setup().get("thread_setup_ns"))).isPositive();
    }
  }

  private List<List<String>> marksOfEachThread() throws IOException {
    Map<Integer, List<String>> marks = new HashMap<>();
    try (Trace trace = Trace.open(dir)) {
      trace.read(
          new TraceVisitor() {
            @Override
            public void mark(TracedThread thread, long timeNs, String name) {
              marks.computeIfAbsent(thread.index(), unused -> new ArrayList<>()).add(name);
            }
          });
      assertThat(trace.damage()).isEmpty();
    }
    return List.copyOf(marks.values());
  }

  /** All of its virtual threads are inside a region at once. */
  static final class Requests {
    public static void main(String[] args) throws Exception {
      Region request = Region.named("request");
      CountDownLatch inside = new CountDownLatch(AT_ONCE);
      Callable<Boolean> work =
          () -> {
            try (var span = request.enter()) {
              inside.countDown();
              span.value("n", 1);
              inside.await();
              return true;
            }
          };
      var pool =
          (ExecutorService)
              Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
      for (Future<Boolean> done : pool.invokeAll(Collections.nCopies(AT_ONCE, work))) {
        done.get();
      }
    }
  }

  /** Opens a stream as each virtual thread would, since JDK 17 has none, and ends as if killed. */
  static final class ManyStreams {
    public static void main(String[] args) {
      Recorder recorder = Runs.start(Path.of(args[0]), "trace(dir=DIR),report");
      List<ThreadRecorder> threads = new ArrayList<>();
      for (int i = 0; i < AT_ONCE; i++) {
        var opened = recorder.drainer.open(ThreadRole.USER, "", null, System.nanoTime());
        threads.add(
            new ThreadRecorder(recorder, ThreadRole.USER, opened, recorder.threads.load(0)));
        threads.get(i).enter(REQUEST, 0);
      }
      System.out.println(Runs.report(recorder).text(Layout.DEFAULT, Map.of()));
      // With the drainer held up, these last events are only in the mapped files.
      synchronized (recorder.drainer) {
        threads.forEach(thread -> thread.mark("last"));
        Runtime.getRuntime().halt(0);
      }
    }
  }
}
