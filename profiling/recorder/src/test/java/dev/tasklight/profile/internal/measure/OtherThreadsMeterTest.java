package dev.tasklight.profile.internal.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.trace.Measurement.OtherThreads;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OtherThreadsMeterTest {
  private static final long MS = 1_000_000;

  private static final Callable<String> COMPUTE =
      () -> {
        long endNs = Jvm.THREADS.getCurrentThreadCpuTime() + 50 * MS;
        while (Jvm.THREADS.getCurrentThreadCpuTime() < endNs) {
          Thread.onSpinWait();
        }
        return OtherThreadsMeter.currentId();
      };

  @Test
  void addsUpWhatAPoolsThreadsGainedAndLeavesWorkersOut() throws Exception {
    List<ExecutorService> threads =
        Stream.of("blas-9", "blas-10", "a-worker")
            .map(name -> Executors.newSingleThreadExecutor(work -> new Thread(work, name)))
            .toList();
    try {
      threads.get(0).submit(COMPUTE).get();
      Set<String> workers = Set.of(threads.get(2).submit(OtherThreadsMeter::currentId).get());
      OtherThreadsMeter meter = new OtherThreadsMeter();
      assertThat(meter.read(workers)).isEmpty();
      for (ExecutorService thread : threads) {
        thread.submit(COMPUTE).get();
      }
      List<OtherThreads> used = meter.read(workers);
      assertThat(used).extracting(OtherThreads::name).doesNotContain("a-worker");
      assertThat(used)
          .filteredOn(each -> each.name().equals("blas-*"))
          .singleElement()
          .satisfies(pool -> assertThat(pool.cpuNs()).isBetween(90 * MS, 140 * MS));
    } finally {
      threads.forEach(ExecutorService::shutdown);
    }
  }
}
