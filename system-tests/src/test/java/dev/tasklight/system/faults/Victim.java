package dev.tasklight.system.faults;

import dev.tasklight.Codecs;
import dev.tasklight.Graph;
import dev.tasklight.Run;
import dev.tasklight.World;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/**
 * A job that runs until something ends it. Chains of "step" tasks go from rank to rank, and on each
 * rank one "vigil" task runs from start to end.
 */
public final class Victim {
  static final int CHAINS = 4;
  private static final int STEPS_ON_A_RANK = 200;
  private static final List<long[]> HOARD = new ArrayList<>();

  /** What a task is told to do to its rank. */
  enum Order {
    NONE,
    EXIT,
    FILL_THE_HEAP
  }

  /** The count that the program keeps outside the trace, in a file that all its processes map. */
  record Ledger(LongBuffer cells) {
    private static final int PIDS = CHAINS;
    private static final int ORDERS = 16;

    static Ledger open(Path directory) throws IOException {
      try (var file = new RandomAccessFile(directory.resolve("ledger").toFile(), "rw")) {
        return new Ledger(
            file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 256).asLongBuffer());
      }
    }

    /** How many of the chain's bodies have been entered. */
    long steps(int chain) {
      return cells.get(chain);
    }

    /** It is 0 until the rank's vigil has begun. */
    long pid(int rank) {
      return cells.get(PIDS + rank);
    }

    void order(int rank, Order order) {
      cells.put(ORDERS + rank, order.ordinal());
    }
  }

  private Victim() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Ledger ledger = Ledger.open(Path.of(""));
    try (World world = World.init(args)) {
      CountDownLatch watching = new CountDownLatch(1);
      Graph graph = world.graph("victim");
      var vigil = graph.longTemplate("vigil").keymap(rank -> (int) rank);
      vigil.body(
          (rank, task) -> {
            ledger.cells.put(Ledger.PIDS + (int) rank, ProcessHandle.current().pid());
            watching.countDown();
            Thread.sleep(Long.MAX_VALUE);
          });
      var step =
          graph
              .longTemplate("step")
              .keymap(k -> (int) ((k / CHAINS / STEPS_ON_A_RANK + k % CHAINS) % world.ranks()));
      var in = step.reads("in", Codecs.LONG);
      var next = step.edgeTo(in);
      step.body(
          (k, task) -> {
            ledger.cells.put((int) (k % CHAINS), k / CHAINS + 1);
            obey(Order.values()[(int) ledger.cells.get(Ledger.ORDERS + world.rank())]);
            next.send(task, k + CHAINS, k);
          });
      try (Run run = graph.start()) {
        run.invoke(vigil, world.rank());
        watching.await();
        for (long chain = 0; chain < CHAINS && world.rank() == 0; chain++) {
          run.seed(in, chain, 0L);
        }
        run.fence();
      }
    }
  }

  private static void obey(Order order) {
    if (order == Order.EXIT) {
      System.exit(3);
    }
    while (order == Order.FILL_THE_HEAP) {
      HOARD.add(new long[1000]);
    }
  }
}
