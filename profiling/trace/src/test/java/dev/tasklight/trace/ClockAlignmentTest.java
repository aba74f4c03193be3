package dev.tasklight.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tasklight.testing.synthetic.SyntheticThread;
import dev.tasklight.testing.synthetic.SyntheticTrace;
import dev.tasklight.trace.internal.clock.ClockMap;
import dev.tasklight.trace.internal.merge.Merger;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClockAlignmentTest {
  private static final long SECOND = 1_000_000_000;
  private static final int RANKS = 3;
  private static final long[] OFFSETS = {0, 1000 * SECOND, -77 * SECOND};

  @TempDir Path dir;
  private final Random random = new Random(3);

  /** A token goes round for 20 s. A mark at each hop holds the true time. */
  private void write(double ppm, double wanderNs, long latencyNs, int lostHop) {
    try (SyntheticTrace run = new SyntheticTrace(dir, RANKS, 1)) {
      for (int rank = 1; rank < RANKS; rank++) {
        run.rank(rank).ownClock(OFFSETS[rank]);
        for (int i = 0; i < 40; i++) {
          long t = i / 10 * 20 * SECOND / 3 + i % 10 * 1_000_000;
          long there = t + 5_000 + random.nextInt(i % 3 == 0 ? 500_000 : 10_000);
          long back = there + 25_000 + random.nextInt(10_000);
          run.rank(rank)
              .definitions()
              .probe(local(rank, t, ppm, wanderNs), there, local(rank, back, ppm, wanderNs));
        }
      }
      for (int hop = 0; hop < 5000; hop++) {
        long t = hop * 4_000_000L;
        int from = hop % RANKS;
        int to = (hop + 1) % RANKS;
        SyntheticThread sender = run.worker(from, 0);
        sender.writer().mark(local(from, t, ppm, wanderNs), Long.toString(t));
        var message =
            hop == lostHop
                ? sender.sendUntraced(MessageKind.VALUE, to, 8)
                : sender.send(to, local(from, t, ppm, wanderNs), 8, -1, Sources.NONE);
        run.worker(to, 0).receive(message, local(to, t + latencyNs, ppm, wanderNs));
      }
    }
  }

  private static long local(int rank, long trueNs, double ppm, double wanderNs) {
    double error = trueNs * ppm * 1e-6 + wanderNs * Math.sin(trueNs / 1e9);
    return OFFSETS[rank] + trueNs + Math.round(rank == 0 ? 0 : rank == 1 ? error : -error);
  }

  private static List<String> receivesBeforeTheirSends(List<String> lines) {
    Set<String> sent = new HashSet<>();
    List<String> early = new ArrayList<>();
    for (String line : lines) {
      String[] words = line.split(" ");
      if (words[2].equals("send")) {
        sent.add(words[3]);
      } else if (words[2].equals("receive") && !sent.contains(words[3])) {
        early.add(words[3]);
      }
    }
    return early;
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 100})
  void offsetAndDriftAreRecoveredWithinTheStatedUncertainty(double ppm) throws IOException {
    write(ppm, 0, 50_000, -1);
    try (Trace trace = Trace.open(dir)) {
      TracedRank.Clock clock = trace.ranks().get(1).clock();
      assertThat(clock.uncertaintyNs()).isBetween(1L, 100_000L);
      assertThat(clock.offsetNs()).isCloseTo(OFFSETS[1], within(clock.uncertaintyNs()));
      assertThat(clock.driftPpm()).isCloseTo(ppm, within(1.0));
      assertThat(trace.ranks().get(0).clock()).isEqualTo(new TracedRank.Clock(0, 0, 0, 0, 0));
      long originNs = trace.ranks().get(0).startNs();
      for (String line : EventLog.of(trace, Window.ALL)) {
        String[] words = line.split(" ");
        if (words[2].equals("mark")) {
          long boundNs = trace.ranks().get(words[1].charAt(1) - '0').clock().uncertaintyNs();
          assertThat(Long.parseLong(words[0]) - originNs)
              .isCloseTo(Long.parseLong(words[3]), within(boundNs));
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 300_000})
  void messagesFasterThanTheFitsErrorAreRepairedAlikeInEveryView(double wanderNs)
      throws IOException {
    write(100, wanderNs, 200, -1);
    List<String> lines = EventLog.of(dir);
    assertThat(lines).hasSize(15_000);
    assertThat(receivesBeforeTheirSends(lines)).isEmpty();
    Merger.merge(dir, dir.resolve("all.tlt"));
    try (Trace trace = Trace.open(dir.resolve("all.tlt"))) {
      assertThat(trace.ranks()).anyMatch(rank -> rank.clock().repairs() > 0);
      assertThat(EventLog.of(trace, Window.ALL)).isEqualTo(lines);
      assertThat(lines)
          .containsSequence(EventLog.of(trace, Window.between(9 * SECOND, 10 * SECOND)));
    }
  }

  @Test
  void aLostSendDoesNotStopTheRepairOfTheRest() throws IOException {
    write(100, 0, 200, 300);
    assertThat(receivesBeforeTheirSends(EventLog.of(dir))).containsExactly("0>1#100");
  }

  @Test
  void aLiftedMapNeverRunsBackwards() {
    ClockMap map = new ClockMap(0, 0, -400e-6);
    map.lift(1000, 1700);
    map.lift(90_000, 95_000);
    assertThat(map.map(90_000)).isGreaterThanOrEqualTo(95_000);
    assertThat(LongStream.range(0, 6_000_000).filter(t -> map.map(t + 1) < map.map(t))).isEmpty();
  }
}
