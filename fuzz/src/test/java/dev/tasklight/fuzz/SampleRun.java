package dev.tasklight.fuzz;

import dev.tasklight.testing.synthetic.SyntheticThread;
import dev.tasklight.testing.synthetic.SyntheticTrace;
import dev.tasklight.trace.Detail;
import dev.tasklight.trace.InputDefinition;
import dev.tasklight.trace.InputKind;
import dev.tasklight.trace.KeyField;
import dev.tasklight.trace.NoteKind;
import dev.tasklight.trace.Sources;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.internal.format.DefinitionWriter;
import dev.tasklight.trace.internal.format.EventWriter;
import dev.tasklight.trace.internal.format.FieldWriter;
import dev.tasklight.trace.internal.format.SourceBits;
import dev.tasklight.trace.internal.format.Tags;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A tiny run with every kind of block and record, on two clocks that need a repair. */
final class SampleRun {
  private static final int LATER_TAG = 100;

  private SampleRun() {}

  static void write(Path directory) {
    try (SyntheticTrace run = new SyntheticTrace(directory, 2, 1)) {
      run.useChunksOf(168);
      run.rank(1).ownClock(1000).definitions().probe(1000, 20, 1040);
      int step = run.template("step");
      int edge = run.edge(step, step, 0);
      SyntheticThread first = run.worker(0, 0).fenceBegin(0, 5);
      long task = first.task(step, 1, 20, 30, first.seed(step, 0, 10));
      SyntheticThread.Message message = first.send(1, 140, 8, edge, task);
      SyntheticThread second = run.worker(1, 0);
      second.task(step, 2, 1200, 1210, second.receive(message, 1100));
      first.receive(second.send(0, 1220, 8, edge, Sources.NONE), 150);
      first.idle(160, 170).end(180);
      unusualTask(run, first, task);
      annotations(run, first);
      DefinitionWriter definitions = run.rank(0).definitions();
      definitions.setup("program", "p");
      definitions.metadata("n", "1");
      definitions.note(300, NoteKind.WARNING, "w");
      definitions.signal(300, "SIGTERM");
      run.rank(1)
          .definitions()
          .gap(new TracedRank.Gap(TracedRank.Gap.Cause.SIZE_LIMIT, 1230, Long.MAX_VALUE, 1));
      run.rank(1).dieAt(1300);
    }
  }

  private static void unusualTask(SyntheticTrace run, SyntheticThread thread, long source) {
    List<KeyField> key =
        Stream.of(KeyField.Type.values())
            .map(type -> new KeyField("k" + type.ordinal(), type, List.of("A")))
            .toList();
    int template =
        run.template("odd", key, List.of(new InputDefinition("in", InputKind.REDUCES)), false);
    long reduction = thread.newSource(SourceBits.REDUCTION, true);
    EventWriter out = thread.writer();
    out.contribution(190, reduction, source);
    out.expectation(191, reduction, source, 1);
    out.pull(192, 0, template, 0, source);
    out.release(193, 0, run.name("gate"), 1, source);
    out.awaited(193, 9, source, 192, false);
    out.record(194, Tags.INPUTS, new FieldWriter().unsigned(0).text("\2"));
    out.taskOpen(template, 5, -3);
    LongStream.of(7, 1, 'c', Double.doubleToLongBits(0.5), 0).forEach(out::keyLong);
    out.keyString("s");
    out.keyLongs(new long[] {1, 2});
    out.input(reduction);
    out.taskBegin(200, source);
    out.flush(201, 0, source);
    out.counterDelta(run.counter("flops", "flop"), 9);
    out.detail(201, 202, Detail.COPY, template, 8);
    out.record(203, Tags.RING_WAIT, new FieldWriter().unsigned(1));
    thread.regionBegin(run.region("phase", TracedRegion.Kind.PHASE), 204);
    thread.end(205);
    out.end(210, true);
  }

  private static void annotations(SyntheticTrace run, SyntheticThread thread) {
    EventWriter out =
        thread.iterationBegin(run.region("loop", TracedRegion.Kind.LOOP), 3, 220).writer();
    out.value(221, run.name("v"), 1);
    out.value(222, run.name("v"), 0.5);
    out.value(223, run.name("v"), "t");
    out.mark(224, "m");
    out.resumed(225);
    run.rank(0).definitions().schema(LATER_TAG + " later u:a t:b r:c");
    out.record(226, LATER_TAG, new FieldWriter().unsigned(1).text("x").unsigned(0));
    thread.end(230);
    run.rank(0)
        .thread(ThreadRole.SYSTEM, "system")
        .gc(50, 60)
        .pause(70, 80)
        .writer()
        .sample(90, 0, 1.5);
  }
}
