package dev.tasklight.profile.internal.services;

import dev.tasklight.profile.internal.config.CounterQuery;
import dev.tasklight.profile.internal.control.CounterType;
import dev.tasklight.profile.internal.measure.Jvm;
import dev.tasklight.profile.internal.measure.ProcessMeter;
import dev.tasklight.profile.internal.record.AttachedThreads;
import dev.tasklight.profile.internal.record.CounterName;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.profile.internal.services.counters.CounterRegistry;
import dev.tasklight.profile.internal.services.counters.CounterSource;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;

/** The counters that need no more than the recorder and the JVM. The runtime offers the rest. */
record BuiltInCounters(Recorder recorder) implements Consumer<CounterRegistry> {
  @Override
  public synchronized void accept(CounterRegistry registry) {
    if (recorder.rank().workers() > 0) {
      offerWorkers(registry, recorder.rank().workers());
    }
    Runtime jvm = Runtime.getRuntime();
    registry.offer(CounterType.UPTIME, recorder::uptimeNs);
    registry.offer(CounterType.HEAP, () -> jvm.totalMemory() - jvm.freeMemory());
    if (ProcessMeter.residentBytes() > 0) {
      registry.offer(CounterType.RESIDENT, ProcessMeter::residentBytes);
    }
    registry.offer(CounterType.GC_COUNT, Jvm::gcCount);
    registry.offer(CounterType.GC_TIME, Jvm::gcMs);
    registry.offer(
        CounterType.CPU_TIME,
        () -> ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO).toNanos());
    for (CounterName counter : CounterName.all()) {
      DoubleSupplier total = () -> (double) recorder.threads().total(counter);
      registry.offer(
          "/user/" + counter.name(),
          CounterQuery.TOTAL,
          CounterSource.of(CounterType.USER.kind, counter.unit(), total));
    }
  }

  private void offerWorkers(CounterRegistry registry, int workers) {
    AttachedThreads threads = recorder.threads();
    // Tasks that ran before the clock did must not lower the average.
    boolean timed = threads.idleClock().nowNs() > 0;
    long[] untimed =
        IntStream.range(0, workers)
            .mapToLong(worker -> timed ? 0 : threads.load(worker).allTasks())
            .toArray();
    threads.idleClock().start();
    List<String> templates = recorder.templateNames();
    for (int i = 0; i < templates.size(); i++) {
      String template = templates.get(i);
      int counter = i;
      registry.offerEach(
          CounterType.TASKS, template, workers, worker -> threads.load(worker).tasks(counter));
    }
    registry.offerEach(
        CounterType.EXECUTED, "", workers, worker -> threads.load(worker).allTasks());
    registry.offerEach(CounterType.IDLE_TIME, "", workers, worker -> threads.load(worker).idleNs());
    registry.offerEach(
        CounterType.CUMULATIVE, "", workers, worker -> threads.load(worker).allTasks());
    registry.offerEach(
        CounterType.OVERALL_TIME, "", workers, worker -> threads.idleClock().nowNs());
    registry.offerEach(CounterType.BUSY_TIME, "", workers, worker -> threads.load(worker).busyNs());
    registry.offer(
        CounterType.AVERAGE_TIME.path, CounterQuery.TOTAL, averageTime(0, workers, untimed));
    registry.offer(CounterType.IDLE_RATE.path, CounterQuery.TOTAL, idleRate(0, workers));
    for (int worker = 0; worker < workers; worker++) {
      registry.offer(
          CounterType.IDLE_RATE.path, "worker-thread#" + worker, idleRate(worker, worker + 1));
      registry.offer(
          CounterType.AVERAGE_TIME.path,
          "worker-thread#" + worker,
          averageTime(worker, worker + 1, untimed));
    }
  }

  private CounterSource averageTime(int from, int to, long[] untimedTasks) {
    AttachedThreads threads = recorder.threads();
    return CounterSource.average(
        CounterType.AVERAGE_TIME.unit,
        () -> {
          long busyNs = 0;
          long tasks = 0;
          for (int worker = from; worker < to; worker++) {
            busyNs += threads.load(worker).busyNs();
            tasks += threads.load(worker).allTasks() - untimedTasks[worker];
          }
          return new double[] {(double) busyNs, (double) tasks};
        });
  }

  private CounterSource idleRate(int from, int to) {
    AttachedThreads threads = recorder.threads();
    long[] last = new long[2];
    return CounterSource.average(
        CounterType.IDLE_RATE.unit,
        () -> {
          long idleNs =
              IntStream.range(from, to).mapToLong(worker -> threads.load(worker).idleNs()).sum();
          long totalNs = threads.idleClock().nowNs() * (to - from);
          // The workers and the clock are not read at one instant. So idle time is kept from
          // growing faster than all time, and what is cut off here counts in the next reading.
          last[0] += Math.max(0, Math.min(idleNs - last[0], totalNs - last[1]));
          last[1] = totalNs;
          return new double[] {100.0 * last[0], (double) totalNs};
        });
  }
}
