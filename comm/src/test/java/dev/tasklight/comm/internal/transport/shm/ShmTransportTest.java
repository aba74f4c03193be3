package dev.tasklight.comm.internal.transport.shm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.comm.internal.launch.Transports;
import dev.tasklight.comm.internal.transport.Block;
import dev.tasklight.comm.internal.transport.Endpoint;
import dev.tasklight.comm.internal.transport.Jobs;
import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.comm.internal.transport.TransportContract;
import dev.tasklight.comm.internal.transport.local.LocalTransport;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShmTransportTest {
  private static final int LARGEST = Transport.MAX_FRAME_BYTES;

  @TempDir Path directory;

  /** A host of 256 ranks has the smallest rings. */
  @ParameterizedTest
  @ValueSource(ints = {3, 256})
  void keepsTheContractAndLeavesNoFile(int localRanks) throws Exception {
    List<Transport> network = LocalTransport.connect(3);
    List<ShmTransport> job =
        network.stream().map(one -> wrap(one, localRanks, Map.of(), directory)).toList();
    assertThat(directory).as("even while the job runs").isEmptyDirectory();
    Jobs.together(
        3,
        rank -> {
          TransportContract.play(job.get(rank));
          return null;
        });
    assertThat(job.get(0).sendsThroughMemoryTo(1)).isTrue();
    assertThat(job.get(2).sendsThroughMemoryTo(1)).isTrue();
  }

  @Test
  void aRankThatHasItOffOrHasNoRoomStillTalksToAll() throws Exception {
    List<Transport> network = LocalTransport.connect(3);
    List<ShmTransport> job =
        List.of(
            wrap(network.get(0), 3, Map.of(), directory),
            wrap(network.get(1), 3, Map.of("TASKLIGHT_SHM", "off"), directory),
            wrap(network.get(2), 3, Map.of(), directory.resolve("missing")));
    Jobs.together(
        3,
        rank -> {
          TransportContract.play(job.get(rank));
          return null;
        });
    assertThat(job.get(0).sendsThroughMemoryTo(2)).isTrue();
    assertThat(job.get(0).sendsThroughMemoryTo(1)).isFalse();
    assertThat(job.get(1).sendsThroughMemoryTo(0)).isFalse();
    assertThat(job.get(2).sendsThroughMemoryTo(0)).isFalse();
  }

  @Test
  void aLostPeersFramesComeFirstAndItsCopiesAreTakenBack() {
    List<Endpoint> job = switchedJob(4);
    Transport sender = job.get(0).transport;
    for (int stalled = 1; stalled <= 2; stalled++) {
      while (sender.trySend(stalled, 1, new byte[LARGEST], 0, LARGEST)) {}
    }
    for (int frame = 0; frame < 1000; frame++) {
      job.get(1).send(0, 2, new byte[8]);
    }
    job.get(1).transport.abort();
    job.get(0).pollUntil(() -> job.get(0).lost.containsKey(1));
    for (int frame = 0; frame < 1000; frame++) {
      assertThat(job.get(0).receive(1).tag()).isEqualTo(2);
    }
    assertThat(sender.trySend(3, 1, new byte[LARGEST], 0, LARGEST)).isTrue();
  }

  @Test
  void framesStillMoveWhileTheReceiverKeepsEveryBlock() {
    List<Endpoint> job = switchedJob(2);
    Transport sender = job.get(0).transport;
    List<Block> kept = new ArrayList<>();
    Transport.Receiver keeper =
        new Transport.Receiver() {
          @Override
          public void onBlock(int peer, int tag, Block block, int length) {
            block.retain();
            kept.add(block);
          }

          @Override
          public void onFrame(int peer, int tag, ByteBuffer frame) {}

          @Override
          public void onPeerLost(int peer, String reason) {}
        };
    int sent = 0;
    for (Block block; (block = sender.claim()) != null; sent++) {
      block.bytes().putInt(0, sent);
      assertThat(sender.trySendBlock(1, 1, block, LARGEST)).isTrue();
      block.release();
      job.get(1).transport.poll(keeper);
    }
    job.get(0).send(1, 2, new byte[LARGEST]);
    assertThat(job.get(1).receive(0).tag()).isEqualTo(2);
    assertThat(kept.stream().map(block -> block.bytes().getInt(0)))
        .isNotEmpty()
        .containsExactlyElementsOf(IntStream.range(0, sent).boxed().toList());
    kept.get(0).release();
    assertThat(sender.claim()).isNotNull();
  }

  @Test
  void aWrongSettingIsNamed() {
    assertThatThrownBy(
            () ->
                Transports.open(Jobs.launch(0, 2, directory, Map.of("TASKLIGHT_SHM", "no")), null))
        .hasMessage("TASKLIGHT_SHM must be on or off, not 'no'");
  }

  /** A job in which rank 0 and each other rank send to each other through memory. */
  private List<Endpoint> switchedJob(int ranks) {
    List<ShmTransport> job =
        LocalTransport.connect(ranks).stream()
            .map(one -> wrap(one, ranks, Map.of(), directory))
            .toList();
    List<Endpoint> ends = job.stream().map(Endpoint::new).toList();
    for (int peer = 1; peer < ranks; peer++) {
      for (int round = 0; round < 4; round++) {
        ends.get(0).send(peer, 0, new byte[1]);
        ends.get(peer).receive(0);
        ends.get(peer).send(0, 0, new byte[1]);
        ends.get(0).receive(peer);
      }
      assertThat(job.get(0).sendsThroughMemoryTo(peer)).isTrue();
      assertThat(job.get(peer).sendsThroughMemoryTo(0)).isTrue();
    }
    return ends;
  }

  private ShmTransport wrap(
      Transport network, int localRanks, Map<String, String> settings, Path files) {
    return new ShmTransport(
        network, Jobs.launch(network.rank(), localRanks, directory, settings), files);
  }
}
