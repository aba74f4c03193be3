package dev.tasklight.comm.internal.clock;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.IdlePolicy;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.comm.internal.message.Traffic;
import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.comm.internal.transport.local.LocalTransport;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.ThreadRole;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Steps many ranks on one thread. A message takes one step, and each host's clock drifts. */
class ClockProbesTest {
  private static final long STEP_NS = 1_000;

  private final Caller caller = new Caller(Recorder.off().attach(ThreadRole.USER, "test"));
  private final List<Messenger> messengers = new ArrayList<>();
  private final List<ClockProbes> probes = new ArrayList<>();

  /** By host: the least time that a probe of the last round left for rank 0's reading. */
  private final Map<Integer, Long> tightestNs = new HashMap<>();

  private int probesOutOfBounds;
  private long trueNs;

  @ParameterizedTest
  @CsvSource({"100,4,false,7", "1000,4,false,10", "1000,1,false,10", "100,10,true,7"})
  void everyHostGetsTrueBoundsAndNoRankAnswersMoreThanItsChildren(
      int ranks, int ranksPerHost, boolean roundRobin, int levels) {
    int hosts = ranks / ranksPerHost;
    connect(ranks, rank -> roundRobin ? rank % hosts : rank / ranksPerHost);
    probes.get(0).measure(caller, ClockProbes.Occasion.START, () -> false);
    stepUntilQuiet();
    assertEveryHostIsBounded(hosts, levels);
    long busiest = messengers.stream().mapToLong(ClockProbesTest::sent).max().orElseThrow();
    System.out.println(ranks + " ranks on " + hosts + " hosts: the busiest sent " + busiest);
    assertThat(busiest).isLessThanOrEqualTo(levels * (64 + 1));

    tightestNs.clear();
    trueNs += 6_000_000_000L;
    probes.forEach(rank -> rank.refresh(caller));
    stepUntilQuiet();
    assertEveryHostIsBounded(hosts, levels);
  }

  @Test
  void ofConsecutiveRanksOnAHostOnlyTheFirstProbes() {
    connect(16, rank -> rank / 8);
    probes.get(0).measure(caller, ClockProbes.Occasion.START, () -> false);
    stepUntilQuiet();
    assertThat(IntStream.range(1, 16).filter(rank -> sent(messengers.get(rank)) >= 64))
        .containsExactly(8);
    // Every rank has had its part, and so none waits.
    probes.forEach(rank -> rank.measure(caller, ClockProbes.Occasion.START, this::failToWait));
  }

  private boolean failToWait() {
    throw new AssertionError("a rank still waits for the round");
  }

  private void assertEveryHostIsBounded(int hosts, int levels) {
    assertThat(probesOutOfBounds).isZero();
    assertThat(tightestNs).hasSize(hosts - 1);
    assertThat(tightestNs.values()).allMatch(widthNs -> widthNs <= levels * 2 * STEP_NS);
  }

  private void connect(int ranks, IntUnaryOperator hostOf) {
    for (Transport transport : LocalTransport.connect(ranks)) {
      int host = hostOf.applyAsInt(transport.rank());
      Messenger messenger = new Messenger(transport, IdlePolicy.of(1));
      ClockProbes.Sink sink =
          (sentNs, rankZeroNs, receivedNs) -> {
            long thenNs = clockOf(host, rankZeroNs);
            probesOutOfBounds += sentNs <= thenNs && thenNs <= receivedNs ? 0 : 1;
            tightestNs.merge(host, receivedNs - sentNs, Math::min);
          };
      ClockProbes.Clock clock =
          new ClockProbes.Clock("host " + host, host == 0, () -> clockOf(host, trueNs));
      probes.add(new ClockProbes(messenger, sink, clock));
      messenger.register(MessageKind.CLOCK, probes.get(transport.rank()));
      messenger.setCounting(true);
      messengers.add(messenger);
    }
  }

  /** Host 0 has the true time. The others are seconds apart, and drift by up to 400 ppm. */
  private static long clockOf(int host, long trueNs) {
    long ppm = host == 0 ? 0 : host % 9 * 100 - 400;
    return trueNs + host * 1_000_000_000L + trueNs * ppm / 1_000_000;
  }

  /** Parents go first, so a ping waits a whole step and its answer none: the worst case. */
  private void stepUntilQuiet() {
    for (int frames = 1; frames > 0; ) {
      trueNs += STEP_NS;
      frames = messengers.stream().mapToInt(messenger -> messenger.progress(caller)).sum();
    }
  }

  private static long sent(Messenger messenger) {
    return messenger.traffic().total(Traffic.Count.SENT);
  }
}
