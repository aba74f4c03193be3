package dev.tasklight.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.comm.internal.launch.Transports;
import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.internal.world.InProcessJob;
import dev.tasklight.internal.world.Options;
import dev.tasklight.trace.MessageKind;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Counts Cholesky's messages three ways: in the trace, below sendMsg, and on paper. */
class WireCountTest {
  private static final int BATCH = 0;
  private static final int ANNOUNCEMENT = 1;
  private static final int LIKE_THE_LAST = 0x3F;
  private static final int TILES = 5;

  private final AtomicInteger workOnTheWire = new AtomicInteger();

  @ParameterizedTest
  @CsvSource({"1, 2, 128", "1, 3, 8", "2, 2, 8", "2, 2, 128"})
  void theTraceTheWireAndTheTilingAgree(int rows, int columns, int tile, @TempDir Path out)
      throws IOException {
    List<Transport> tapped = Transports.inProcess(rows * columns).stream().map(this::tap).toList();
    String[] args = {
      "--n", "" + TILES * tile, "--tile", "" + tile, "--profile=trace(dir=" + out + ")"
    };
    PrintStream quiet = new PrintStream(OutputStream.nullOutputStream());
    InProcessJob.run(
        tapped,
        Options.read(args),
        world -> assertThat(Workloads.run("cholesky", world, quiet, System.err)).isZero());

    int expected = messagesOfTheTiling(rows, columns);
    assertThat(expected).isPositive();
    assertThat(workOnTheWire).hasValue(expected);
    assertThat(ExecutedGraph.read(out).sent).hasSize(expected);
  }

  /** Each finished tile goes once to every other rank that has a tile which it updates. */
  private static int messagesOfTheTiling(int rows, int columns) {
    int messages = 0;
    for (int k = 0; k < TILES; k++) {
      for (int m = k; m < TILES; m++) {
        int row = m;
        int owner = m % rows * columns + k % columns;
        IntStream alongRow =
            IntStream.rangeClosed(k + 1, m).map(n -> row % rows * columns + n % columns);
        IntStream downColumn =
            IntStream.range(m + 1, TILES).map(i -> i % rows * columns + row % columns);
        messages +=
            (int)
                IntStream.concat(alongRow, downColumn)
                    .distinct()
                    .filter(rank -> rank != owner)
                    .count();
      }
    }
    return messages;
  }

  private Transport tap(Transport transport) {
    AtomicInteger tries = new AtomicInteger();
    InvocationHandler counting =
        (proxy, method, args) -> {
          boolean sends = method.getName().equals("trySend");
          // A wire that is mostly busy lets messages gather, so that batches are counted too.
          if (sends && tries.incrementAndGet() % 16 != 0) {
            return false;
          }
          Object result = method.invoke(transport, args);
          if (sends && (boolean) result && (int) args[1] <= ANNOUNCEMENT) {
            WireReader frame = new WireReader();
            frame.borrow((byte[]) args[2], (int) args[3], (int) args[4]);
            countWork(frame, (int) args[1] == BATCH);
          }
          return result;
        };
    return (Transport)
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {Transport.class}, counting);
  }

  private void countWork(WireReader frame, boolean withPayloads) {
    boolean work = false;
    while (frame.remaining() > 0) {
      int first = frame.readByte();
      if (first != LIKE_THE_LAST) {
        work = MessageKind.ofCode(first & 0x3F).isWork();
        IntStream.range(0, work ? 3 : 1).forEach(field -> frame.readVarint());
      }
      long length = frame.readVarint();
      frame.lend(withPayloads ? length : 0, new WireReader());
      workOnTheWire.addAndGet(work ? 1 : 0);
    }
  }
}
