package dev.tasklight.testing.synthetic;

import dev.tasklight.testing.synthetic.SyntheticThread.Message;
import dev.tasklight.trace.Activity;
import dev.tasklight.trace.InputDefinition;
import dev.tasklight.trace.InputKind;
import dev.tasklight.trace.KeyField;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.Sources;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.internal.format.SourceBits;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A made-up run with awkward names. In each step of 10 us, every rank's worker 0 runs a task of 4
 * us that holds a region and then sends to the next rank; worker 1 runs a consumer of that task.
 */
public final class RingRun {
  public static final String TEMPLATE = "=sum \"a\", b\\ #1 </script><img src=x> &amp; 行列\nend\\";
  public static final String KEY = "-k \"q\", \\n #2 </script> ключ\nend";
  public static final String REGION = "@r \"x\", #3 <!-- Ωμέγα";
  public static final String COUNTER = "+c \"y\", #4 \\";
  public static final long STEP_NS = 10_000;
  public static final long FLOPS = 50_000;

  /** What befalls the run half way. */
  public enum Fate {
    COMPLETES,
    PAUSES,
    LOSES_A_RANK
  }

  private final SyntheticTrace run;
  private final int ranks;
  private final int produce;
  private final int consume;
  private final int edge;
  private final int region;
  private final int flops;
  private final int gauge;
  private final List<SyntheticThread> system = new ArrayList<>();
  private final long[] inputs;

  private RingRun(SyntheticTrace run, int ranks) {
    this.run = run;
    this.ranks = ranks;
    List<KeyField> key =
        List.of(
            new KeyField("step", KeyField.Type.INTEGER, List.of()),
            new KeyField("name", KeyField.Type.STRING, List.of()),
            new KeyField("rank", KeyField.Type.INTEGER, List.of()));
    produce =
        run.template(TEMPLATE, key, List.of(new InputDefinition("in", InputKind.READS)), false);
    consume = run.template("consume");
    edge = run.edge(produce, produce, 0);
    run.edge(produce, consume, 0);
    region = run.region(REGION, TracedRegion.Kind.LOOP);
    flops = run.counter("flops", "flop");
    gauge = run.counter(COUNTER, "B");
    inputs = new long[ranks];
    for (int rank = 0; rank < ranks; rank++) {
      system.add(run.rank(rank).thread(ThreadRole.SYSTEM, "gc"));
      SyntheticThread main = run.rank(rank).thread(ThreadRole.USER, "main \"thread\"");
      inputs[rank] = main.seed(produce, 0, 100);
      main.writer().mark(200, REGION);
      main.fenceBegin(0, 300).end(3 * STEP_NS);
    }
  }

  public static Path write(Path directory, int ranks, int steps, Fate fate) {
    try (SyntheticTrace run = new SyntheticTrace(directory, ranks, 2)) {
      RingRun ring = new RingRun(run, ranks);
      for (int step = 0; step < steps; step++) {
        long startNs = step * STEP_NS;
        if (step == steps / 2 && fate == Fate.PAUSES) {
          ring.pause(startNs);
        } else if (step == steps / 2 && fate == Fate.LOSES_A_RANK) {
          ring.die(step);
          break;
        } else {
          ring.step(step, startNs);
        }
      }
    }
    return directory;
  }

  private void step(int step, long startNs) {
    Message[] sent = new Message[ranks];
    for (int rank = 0; rank < ranks; rank++) {
      SyntheticThread worker = run.worker(rank, 0);
      long task = begin(rank, step);
      worker.iterationBegin(region, step, startNs + 2000).end(startNs + 3000 + rank);
      worker.writer().counterDelta(flops, FLOPS);
      worker.end(startNs + 5000).begin(Activity.TRANSMIT, startNs + 5100);
      if (ranks > 1) {
        sent[rank] = worker.send((rank + 1) % ranks, startNs + 5200, 1000 + rank, edge, task);
      }
      worker.end(startNs + 5300);
      inputs[rank] = task;
      run.worker(rank, 1).task(consume, step, startNs + 5500, startNs + 8001 + rank, task);
      system
          .get(rank)
          .gc(startNs + 9000, startNs + 9500)
          .writer()
          .sample(startNs + 9600, gauge, 1234.5 + step);
    }
    for (int rank = 0; rank < ranks && ranks > 1; rank++) {
      SyntheticThread worker = run.worker(rank, 0).begin(Activity.IDLE, startNs + 5400);
      inputs[rank] = worker.receive(sent[(rank + ranks - 1) % ranks], startNs + 8000);
      worker.end(startNs + STEP_NS);
    }
  }

  private long begin(int rank, int step) {
    SyntheticThread worker = run.worker(rank, 0);
    long task = worker.newSource(SourceBits.TASK, true);
    worker.writer().taskOpen(produce, Sources.ordinal(task), 7);
    worker.writer().keyLong(step);
    worker.writer().keyString(KEY);
    worker.writer().keyLong(rank);
    worker.writer().input(inputs[rank]);
    worker.writer().taskBegin(step * STEP_NS + 1000, Sources.NONE);
    return task;
  }

  /** Leaves a receive whose send fell into the pause. */
  private void pause(long startNs) {
    for (int rank = 0; rank < ranks; rank++) {
      system.get(rank).pause(startNs, startNs + 7000);
      Message unseen = run.worker((rank + 1) % ranks, 0).sendUntraced(MessageKind.VALUE, rank, 8);
      run.worker(rank, 0)
          .writer()
          .received(startNs + 8000, unseen.kind(), unseen.from(), unseen.sequence(), 8, false);
      inputs[rank] = SourceBits.of(SourceBits.MESSAGE, true, unseen.from(), unseen.sequence());
    }
  }

  /** Rank 1 dies in a region of a task, with a message on its way to it. */
  private void die(int step) {
    run.worker(0, 0).send(1, step * STEP_NS + 500, 8, edge, Sources.NONE);
    begin(1, step);
    run.worker(1, 0).iterationBegin(region, step, step * STEP_NS + 2000);
    run.rank(1).dieAt(step * STEP_NS + 2500);
  }
}
