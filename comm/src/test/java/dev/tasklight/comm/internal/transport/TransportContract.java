package dev.tasklight.comm.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.tasklight.comm.internal.launch.Launch;
import dev.tasklight.comm.internal.launch.Transports;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * What every transport promises, as a script that each rank of a job plays. As a main class it runs
 * under any launcher; the argument is a transport's name, or {@code default}.
 */
public final class TransportContract {
  private static final int LARGEST = Transport.MAX_FRAME_BYTES;

  private final Endpoint self;
  private final Transport transport;
  private final int rank;

  private TransportContract(Transport transport) {
    this.self = new Endpoint(transport);
    this.transport = transport;
    this.rank = transport.rank();
  }

  public static void main(String[] args) {
    try {
      Launch launch = Launch.detect(System.getenv(), args);
      String name = launch.args()[0];
      Transport transport = Transports.open(launch, name.equals("default") ? null : name);
      play(transport);
      System.out.print(verdict(launch.rank(), launch.ranks(), transport.name()) + "\n");
    } catch (Throwable e) {
      e.printStackTrace();
      System.exit(1);
    }
  }

  static String verdict(int rank, int ranks, String name) {
    return "rank " + rank + " of " + ranks + " kept the contract over " + name;
  }

  static List<String> verdicts(int ranks, String name) {
    return IntStream.range(0, ranks).mapToObj(rank -> verdict(rank, ranks, name)).toList();
  }

  public static void play(Transport transport) throws Exception {
    TransportContract contract = new TransportContract(transport);
    contract.framesOfEverySizeAndTagArriveWholeAndInOrder();
    contract.aFrameIsCopiedFromItsOffsetBeforeTrySendReturns();
    contract.claimedBlocksArriveInOrderAndComeBack();
    contract.roomRunsOutWhileThePeerDoesNotPollAndComesBack();
    contract.threadsMayTakeTurns();
    if (!transport.name().equals("mpj")) {
      // MPJ Express allocates inside its own probe.
      contract.anEmptyPollAllocatesNothing();
    }
    contract.theJvmStillHandlesItsOwnSignals();
    contract.closeDeliversAwaitedFramesAndIgnoresTheRest();
  }

  private void framesOfEverySizeAndTagArriveWholeAndInOrder() {
    for (int tag = 0; tag <= Transport.MAX_TAG; tag++) {
      for (int peer : self.peers()) {
        self.send(peer, tag, payload(rank, peer, tag));
      }
    }
    for (int peer : self.peers()) {
      for (int tag = 0; tag <= Transport.MAX_TAG; tag++) {
        Endpoint.Frame frame = self.receive(peer);
        assertThat(frame.tag()).isEqualTo(tag);
        assertThat(Arrays.mismatch(frame.bytes(), payload(peer, rank, tag))).isEqualTo(-1);
      }
    }
    self.barrier();
  }

  private void aFrameIsCopiedFromItsOffsetBeforeTrySendReturns() {
    for (int peer : self.peers()) {
      byte[] bytes = new byte[LARGEST + 9];
      Arrays.fill(bytes, 5, 5 + LARGEST, (byte) 7);
      self.pollUntil(() -> transport.trySend(peer, 1, bytes, 5, LARGEST));
      Arrays.fill(bytes, (byte) 0);
    }
    byte[] sevens = new byte[LARGEST];
    Arrays.fill(sevens, (byte) 7);
    for (int peer : self.peers()) {
      assertThat(Arrays.mismatch(self.receive(peer).bytes(), sevens)).isEqualTo(-1);
    }
    self.barrier();
  }

  /** Sends more blocks than any transport has, each to all peers. */
  private void claimedBlocksArriveInOrderAndComeBack() {
    Block first = transport.claim();
    if (first != null) {
      first.release();
    }
    for (int round = 0; round < 100; round++) {
      int tag = round;
      byte[] bytes = payload(rank, 0, tag);
      Block block = transport.claim();
      assertThat(block == null).isEqualTo(first == null);
      if (block == null) {
        Arrays.stream(self.peers()).forEach(peer -> self.send(peer, tag, bytes));
      } else {
        block.bytes().put(0, bytes);
        for (int peer : self.peers()) {
          self.pollUntil(() -> transport.trySendBlock(peer, tag, block, bytes.length));
        }
        block.release();
      }
      for (int peer : self.peers()) {
        assertThat(Arrays.mismatch(self.receive(peer).bytes(), payload(peer, 0, tag)))
            .isEqualTo(-1);
      }
    }
    self.barrier();
  }

  /** The sender does not poll either, so its room runs out however quick the receiver is. */
  private void roomRunsOutWhileThePeerDoesNotPollAndComesBack() throws InterruptedException {
    if (rank == 0) {
      int accepted = 0;
      byte[] large = new byte[LARGEST];
      while (transport.trySend(1, 2, large, 0, LARGEST)) {
        assertThat(++accepted).as("frames accepted with nobody polling").isLessThan(4000);
      }
      self.send(1, 3, ByteBuffer.allocate(4).putInt(accepted).array());
    } else if (rank == 1) {
      Thread.sleep(200);
      int received = 0;
      Endpoint.Frame frame;
      while ((frame = self.receive(0)).tag() == 2) {
        received++;
      }
      assertThat(received).isPositive().isEqualTo(ByteBuffer.wrap(frame.bytes()).getInt());
    }
    self.barrier();
  }

  private void threadsMayTakeTurns() throws Exception {
    for (int turn = 0; turn < 4; turn++) {
      CompletableFuture.runAsync(self::barrier, task -> new Thread(task).start()).get();
    }
  }

  /** Under a byte a poll, which leaves room for a heartbeat or a peer that is ahead. */
  private void anEmptyPollAllocatesNothing() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    int polls = 200;
    long least = Long.MAX_VALUE;
    for (int round = 0; round < 50 && least >= polls; round++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int poll = 0; poll < polls; poll++) {
        transport.poll(self);
      }
      least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
    }
    assertThat(least).as("bytes allocated by %d polls", polls).isLessThan(polls);
    self.barrier();
  }

  /** The interpreter finds a null by a segmentation fault, which UCX would treat as fatal. */
  private void theJvmStillHandlesItsOwnSignals() {
    int[][] none = new int[1][];
    assertThatThrownBy(() -> none[0][0]++).isInstanceOf(NullPointerException.class);
  }

  private void closeDeliversAwaitedFramesAndIgnoresTheRest() {
    assertThat(self.lost).isEmpty();
    if (rank == 0) {
      for (int peer : self.peers()) {
        self.send(peer, 4, payload(0, peer, 1));
      }
    } else {
      assertThat(Arrays.mismatch(self.receive(0).bytes(), payload(0, rank, 1))).isEqualTo(-1);
      for (int unread = 0; unread < 4; unread++) {
        transport.trySend(0, 5, new byte[LARGEST], 0, unread % 2 == 0 ? LARGEST : 1);
      }
      assertThat(self.lost).isEmpty();
    }
    transport.close();
  }

  private static byte[] payload(int from, int to, int tag) {
    SplittableRandom random = new SplittableRandom(from * 1_000_000L + to * 1000L + tag);
    int size =
        tag == 0 ? 1 : tag % 16 == 1 ? LARGEST : 1 + random.nextInt(1 << random.nextInt(1, 18));
    byte[] bytes = new byte[size];
    random.nextBytes(bytes);
    return bytes;
  }
}
