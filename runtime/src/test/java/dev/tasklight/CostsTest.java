package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/**
 * Costs follow the size of the job. Allocated bytes stand for work, since load does not move them.
 */
class CostsTest {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  @Test
  void theStuckReportIsLinearInTheTemplates() {
    long small = bytesToReportStuck(100);

    assertThat(bytesToReportStuck(400)).isLessThan(6 * small);
  }

  @Test
  void aTemplateCostsAboutTheSameOnManyWorkersAsOnTwo() {
    long onTwo = bytesToStart(2);

    assertThat(bytesToStart(64)).isLessThan(onTwo + onTwo / 4);
  }

  @Test
  void ranksThatCrowdTheCoresHardlyWakeWhileIdle() {
    int cores = Runtime.getRuntime().availableProcessors();
    int ranks = 128;
    AtomicLong parksPerSecond = new AtomicLong();
    Jobs.run(
        ranks,
        (cores + 1) / 2, // At least 64 workers to a core.
        world -> {
          world.barrier();
          if (world.rank() == 0) {
            Thread.sleep(500);
            long beginNs = System.nanoTime();
            long before = parksOfProgressThreads();
            Thread.sleep(500);
            long parks = parksOfProgressThreads() - before;
            parksPerSecond.set(parks * 1_000_000_000 / (System.nanoTime() - beginNs));
          }
          world.barrier();
        });

    assertThat(parksPerSecond.get() / ranks).as("polling takes 62").isLessThan(12);
  }

  private static long parksOfProgressThreads() {
    List<ThreadInfo> progress =
        Arrays.stream(THREADS.getThreadInfo(THREADS.getAllThreadIds()))
            .filter(thread -> thread != null && thread.getThreadName().endsWith("-progress"))
            .toList();
    assertThat(progress).isNotEmpty();
    return progress.stream().mapToLong(ThreadInfo::getWaitedCount).sum();
  }

  @Test
  void lookingForALoopOfPortsDoesNotFollowEveryPath() {
    Jobs.run(
        1,
        1,
        world -> {
          Graph graph = world.graph("diamonds");
          Port<Long, Long> last = graph.port("last", Long.class, Codecs.LONG);
          Port<Long, Long> first = last;
          for (int i = 0; i < 64; i++) { // 2^64 paths lead from the first port to the last.
            Port<Long, Long> left = graph.port("left" + i, Long.class, Codecs.LONG);
            Port<Long, Long> right = graph.port("right" + i, Long.class, Codecs.LONG);
            graph.connect(left, first);
            graph.connect(right, first);
            first = graph.port("fork" + i, Long.class, Codecs.LONG);
            graph.connect(first, left);
            graph.connect(first, right);
          }
          Port<Long, Long> top = first;

          assertThatThrownBy(() -> graph.connect(last, top))
              .hasMessageContaining("a loop of ports");
        });
  }

  private static long bytesToReportStuck(int stages) {
    AtomicLong bytes = new AtomicLong();
    Jobs.run(
        1,
        1,
        world -> {
          Graph graph = world.graph("stuck");
          LongTarget<Void> first = addStuckPipeline(graph, stages);
          try (Run run = graph.start()) {
            run.signal(first, 0);
            long before = THREADS.getCurrentThreadAllocatedBytes();
            assertThatThrownBy(run::fence).hasMessageContaining(stages + " tasks can never run");
            bytes.set(THREADS.getCurrentThreadAllocatedBytes() - before);
          }
        });
    return bytes.get();
  }

  private static long bytesToStart(int workers) {
    AtomicLong bytes = new AtomicLong();
    Jobs.run(
        1,
        workers,
        world -> {
          Graph graph = world.graph("wide");
          addStuckPipeline(graph, 500);
          long before = THREADS.getCurrentThreadAllocatedBytes();
          try (Run run = graph.start()) {
            run.fence();
            bytes.set(THREADS.getCurrentThreadAllocatedBytes() - before);
          }
        });
    return bytes.get();
  }

  /** Each stage feeds the next, and one of the two inputs of a template of its own. */
  private static LongTarget<Void> addStuckPipeline(Graph graph, int stages) {
    LongTemplate end = graph.longTemplate("end");
    end.body((key, task) -> {});
    LongTarget<Void> next = end.awaits("in");
    for (int i = 0; i < stages; i++) {
      LongTemplate log = graph.longTemplate("log" + i);
      log.body((key, task) -> {});
      LongTemplate stage = graph.longTemplate("stage" + i);
      var toNext = stage.edgeTo(next);
      var toLog = stage.edgeTo(log.awaits("sent"));
      stage.edgeTo(log.awaits("forgotten"));
      stage.body(
          (key, task) -> {
            toLog.signal(task, key);
            toNext.signal(task, key);
          });
      next = stage.awaits("in");
    }
    return next;
  }
}
