package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.tasklight.comm.internal.launch.Transports;
import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.internal.world.InProcessJob;
import dev.tasklight.internal.world.Options;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Counts what a job's own upkeep costs its busiest rank, from its start through a fence to its end.
 */
class ControlCostIT {
  record Cost(int ranks, int peers, int frames, long bytes, long heapPerRank, long startUpBytes) {}

  @Test
  void controlTrafficGrowsWithTheLogarithmOfTheRanksAndMemoryByAFewWordsForEachPeer() {
    costOf(2); // Loading the classes takes heap too.
    Cost hundred = costOf(100);
    Cost thousand = costOf(1000);
    System.out.println(hundred + "\n" + thousand);
    assertThat(hundred.peers()).isEqualTo(7);
    assertThat(thousand.peers()).isEqualTo(10);
    // The number of a fence's waves varies a little from run to run.
    assertThat(thousand.frames()).isLessThan(3 * hundred.frames());
    assertThat(thousand.bytes()).isLessThan(3 * hundred.bytes());
    assertThat((thousand.heapPerRank() - hundred.heapPerRank()) / 900).isLessThan(8 * Long.BYTES);
    assertThat((thousand.startUpBytes() - hundred.startUpBytes()) / 900).isLessThan(8 * Long.BYTES);
  }

  private static Cost costOf(int ranks) {
    long heapBefore = usedHeap();
    List<Tap> taps = Transports.inProcess(ranks).stream().map(Tap::new).toList();
    AtomicLong heap = new AtomicLong();
    long[] startUpBytes = new long[ranks];
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    InProcessJob.run(
        taps.stream().map(Tap::transport).toList(),
        Options.read(new String[] {"--threads=1"}),
        world -> {
          // This thread has done nothing yet but join the job, so this measures that work.
          startUpBytes[world.rank()] = threads.getCurrentThreadAllocatedBytes();
          Graph g = world.graph("g");
          var task = g.longTemplate("task").keymap(k -> (int) k);
          task.body((k, t) -> {});
          try (Run run = g.start()) {
            run.invoke(task, world.rank());
            run.fence();
            if (world.rank() == 0) {
              heap.set(usedHeap() - heapBefore);
            }
            world.barrier();
          }
        });
    return new Cost(
        ranks,
        taps.stream().mapToInt(tap -> tap.peers.cardinality()).max().orElseThrow(),
        taps.stream().mapToInt(tap -> tap.frames).max().orElseThrow(),
        taps.stream().mapToLong(tap -> tap.bytes).max().orElseThrow(),
        heap.get() / ranks,
        LongStream.of(startUpBytes).sum() / ranks);
  }

  private static long usedHeap() {
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  /** Counts what one rank sends. */
  private static final class Tap {
    private final Transport inner;
    final BitSet peers = new BitSet();
    int frames;
    long bytes;

    Tap(Transport inner) {
      this.inner = inner;
    }

    Transport transport() {
      InvocationHandler counting =
          (proxy, method, args) -> {
            Object result = method.invoke(inner, args);
            if (method.getName().equals("trySend") && (boolean) result) {
              peers.set((int) args[0]);
              frames++;
              bytes += (int) args[4];
            }
            return result;
          };
      return (Transport)
          Proxy.newProxyInstance(
              getClass().getClassLoader(), new Class<?>[] {Transport.class}, counting);
    }
  }
}
