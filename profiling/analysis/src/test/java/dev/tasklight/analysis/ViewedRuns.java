package dev.tasklight.analysis;

import dev.tasklight.analysis.internal.Runs;
import dev.tasklight.testing.synthetic.SyntheticThread;
import dev.tasklight.testing.synthetic.SyntheticTrace;
import dev.tasklight.trace.InputDefinition;
import dev.tasklight.trace.InputKind;
import dev.tasklight.trace.KeyField;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.NoteKind;
import dev.tasklight.trace.Sources;
import dev.tasklight.trace.Step;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.internal.format.SourceBits;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Made-up runs for the viewer's tests. */
final class ViewedRuns {
  private static final long US = 1_000;

  private ViewedRuns() {}

  /** Five warnings of the watchdog, and then a long report of a stuck graph. */
  static Path stuck(Path directory) {
    return Runs.write(
        directory,
        2,
        1,
        run -> {
          int work = run.template("work");
          run.worker(0, 0).task(work, 0, 0, 10 * US);
          run.worker(1, 0).task(work, 1, 0, 20 * US);
          for (int i = 1; i <= 5; i++) {
            run.rank(0).definitions().note(i * US, NoteKind.WATCHDOG, "warning number " + i);
          }
          String report =
              "The graph is stuck.\n"
                  + "  a task never received 'in'\n".repeat(40)
                  + "The last line.";
          run.rank(0).definitions().note(20 * US, NoteKind.STUCK, report);
        });
  }

  /** A short chain that is too large for a page all the same. It may be killed in its last task. */
  static Path longKeys(Path directory, boolean killed) {
    int tasks = 5_500;
    List<KeyField> key =
        List.of(
            new KeyField("i", KeyField.Type.INTEGER, List.of()),
            new KeyField("text", KeyField.Type.STRING, List.of()),
            new KeyField("more", KeyField.Type.STRING, List.of()));
    return Runs.write(
        directory,
        1,
        1,
        run -> {
          int link =
              run.template("link", key, List.of(new InputDefinition("in", InputKind.READS)), false);
          SyntheticThread worker = run.worker(0, 0);
          long input = run.rank(0).thread(ThreadRole.USER, "main").seed(link, 0, 0);
          for (int i = 0; i < tasks; i++) {
            long task = worker.newSource(SourceBits.TASK, true);
            worker.writer().taskOpen(link, Sources.ordinal(task), 0);
            worker.writer().keyLong(i);
            worker.writer().keyString("x".repeat(1_000));
            worker.writer().keyString("y".repeat(1_000));
            worker.writer().input(input);
            worker.writer().taskBegin((i + 1) * US, Sources.NONE);
            if (killed && i == tasks - 1) {
              run.rank(0).dieAt((i + 1) * US + 100);
            } else {
              worker.end((i + 1) * US + 900);
            }
            input = task;
          }
        });
  }

  /** A task on rank 0 sends a value to a sink on rank 1. */
  static Path sink(Path directory) {
    return Runs.write(
        directory,
        2,
        1,
        run -> {
          int part = run.template("part");
          int total = run.sink("total");
          SyntheticThread worker = run.worker(0, 0);
          long task = worker.task(part, 0, 0, 10 * US);
          run.worker(1, 0)
              .receive(worker.send(1, 11 * US, 16, run.edge(part, total, 0), task), 12 * US);
        });
  }

  /** One task computes for 10 µs, of which 4 at the lock of an array, and then waits for 30. */
  static Path waits(Path directory) {
    return Runs.write(
        directory,
        1,
        1,
        run -> {
          int fetch = run.template("fetch");
          SyntheticThread worker = run.worker(0, 0);
          long task = worker.task(fetch, 0, 0, 10 * US);
          long stage = worker.newSource(SourceBits.FLUSH, true);
          worker.writer().awaited(41 * US, Sources.ordinal(stage), task, 40 * US, false);
          run.measured(Measurement.Kind.values());
          run.rank(0).measurements().stack(5 * US, worker, "[I", 4 * US, "App.fetch");
        });
  }

  /** More regions than a page holds. They abut, and the longest are all in the first half. */
  static Path denseRegions(Path directory) {
    return Runs.write(
        directory,
        1,
        0,
        run -> {
          int step = run.region("step", TracedRegion.Kind.REGION);
          SyntheticThread main = run.rank(0).thread(ThreadRole.USER, "main");
          long ns = 0;
          for (int i = 0; i < 260_000; i++) {
            main.regionBegin(step, ns);
            ns += i < 60_000 ? 30 : 10;
            main.end(ns);
          }
        });
  }

  /** No tasks: three iterations of a loop, each with a region, on two ranks. */
  static Path regionsOnly(Path directory) {
    return Runs.write(
        directory,
        2,
        0,
        run -> {
          int loop = run.region("sweep", TracedRegion.Kind.LOOP);
          int triad = run.region("triad", TracedRegion.Kind.REGION);
          for (int rank = 0; rank < 2; rank++) {
            SyntheticThread main = run.rank(rank).thread(ThreadRole.USER, "main");
            for (int i = 0; i < 3; i++) {
              long ns = 100 * US * (i + 1);
              main.iterationBegin(loop, i, ns).regionBegin(triad, ns + US);
              main.end(ns + (30 + 10 * rank) * US).end(ns + (50 + i) * US);
            }
          }
        });
  }

  /**
   * One worker runs two producers, of which the first is asynchronous, their reduction, a gated
   * task and, after a long fence, a chain of further templates whose last task fails. There are 14
   * templates in all.
   */
  static Path oddities(Path directory) {
    return Runs.write(
        directory,
        1,
        1,
        run -> {
          SyntheticThread worker = run.worker(0, 0);
          SyntheticThread main = run.rank(0).thread(ThreadRole.USER, "main");
          int part = run.template("part");
          long sum = worker.newSource(SourceBits.REDUCTION, true);
          long first = worker.task(part, 0, 0, 10 * US);
          worker.writer().contribution(10 * US, sum, first);
          long stage = worker.newSource(SourceBits.FLUSH, true);
          worker.writer().awaited(10_800, Sources.ordinal(stage), first, 10_700, false);
          long second = worker.task(part, 1, 11 * US, 20 * US);
          worker.writer().contribution(20 * US, sum, second);
          long total = worker.task(run.template("total"), 0, 21 * US, 30 * US, sum);
          long release = worker.newSource(SourceBits.RELEASE, true);
          worker.writer().release(31 * US, Sources.ordinal(release), run.name("gate"), 0, total);
          worker.taskBegin(run.template("gated"), 0, 32 * US, release, first);
          worker.end(40 * US).idle(40 * US, 71 * US);
          main.fenceBegin(0, US).end(60 * US);
          long last = urgentTask(run, main.seed(part, 0, 70 * US));
          for (int i = 0; i < 10; i++) {
            last =
                worker.taskBegin(
                    run.template("a long stage " + i), i, (81 + i) * US, Sources.NONE, last);
            worker.writer().end((82 + i) * US, i == 9);
          }
          measure(run, part);
          int idle = run.counter("/threads{locality#0/total}/idle-time", "ns");
          int queued = run.counter("/threads{locality#0/total}/queued", "");
          SyntheticThread sampler = run.rank(0).thread(ThreadRole.SYSTEM, "sampler");
          for (int i = 0; i < 2; i++) {
            sampler.writer().sample(50 * US * i, idle, 5.51e9 * (i + 1));
            sampler.writer().sample(50 * US * i, queued, i + 3);
          }
        });
  }

  private static void measure(SyntheticTrace run, int template) {
    run.measured(Measurement.Kind.values());
    SyntheticThread meter = run.rank(0).measurements();
    SyntheticThread worker = run.worker(0, 0);
    meter.stack(US, worker, "", 0, "App.part", "App.parse");
    meter.stack(2 * US, worker, "", 0, "App.part", "App.parse");
    meter.stack(3 * US, worker, "", 0, "App.part", "App.sum");
    meter.stack(4 * US, worker, "Cache", 3 * US, "App.part", "App.lookUp");
    meter.taskTime(20 * US, template, 2, 9 * US, 4 * US, 3 * US, 2 * US, US, 64_000, "Cache");
    meter.steps(20 * US, Step.COPY, template, 0, 7, 700, 5_600);
    meter.backlog(20 * US, template, 5, 6, 7_000, 0);
    meter.process(20 * US, 30_000_000, 20_000_000, 90_000_000, 10 * US, 0);
    meter.droppedSends(20 * US, template, "spare", 12);
    meter.collective(61 * US, 65 * US, "allReduce", 0, 48);
  }

  private static long urgentTask(SyntheticTrace run, long input) {
    List<KeyField> key =
        Stream.of("m", "k")
            .map(name -> new KeyField(name, KeyField.Type.INTEGER, List.of()))
            .toList();
    int trsm =
        run.template("TRSM", key, List.of(new InputDefinition("in", InputKind.READS)), false);
    SyntheticThread worker = run.worker(0, 0);
    long task = worker.newSource(SourceBits.TASK, true);
    worker.writer().taskOpen(trsm, Sources.ordinal(task), Long.MAX_VALUE);
    worker.writer().keyLong(3);
    worker.writer().keyLong(1);
    worker.writer().input(input);
    worker.writer().taskBegin(71 * US, Sources.NONE);
    worker.end(80 * US);
    return task;
  }
}
