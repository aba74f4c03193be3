package dev.tasklight.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** One party to a comparison, and what it gave in each round. */
final class Side {
  private final String name;
  private final Supplier<Figures> trial;
  private final List<Figures> rounds = new ArrayList<>();
  private String whySkipped = "";

  Side(String name, Supplier<Figures> trial) {
    this.name = name;
    this.trial = trial;
  }

  /**
   * Runs the sides in turn, round after round, so that a drift in the machine's speed meets all
   * alike. Every other round goes backwards, so that none always follows the same one.
   */
  static void interleave(int rounds, Side... sides) {
    for (int round = 0; round < rounds; round++) {
      for (int i = 0; i < sides.length; i++) {
        sides[round % 2 == 0 ? i : sides.length - 1 - i].runOnce();
      }
    }
  }

  /** A side whose every figure in a round is the least of several runs. */
  Side leastOf(int runs) {
    return new Side(
        name, () -> Stream.generate(trial).limit(runs).reduce(Figures::least).orElseThrow());
  }

  /** A side whose every figure in a round is the mean of several runs. */
  Side meanOf(int runs) {
    return new Side(name, () -> Figures.mean(Stream.generate(trial).limit(runs).toList()));
  }

  private void runOnce() {
    try {
      if (whySkipped.isEmpty()) {
        rounds.add(trial.get());
      }
    } catch (UnavailableException e) {
      whySkipped = String.valueOf(e.getMessage());
    }
  }

  Series series(ToDoubleFunction<Figures> figure) {
    return new Series(name, rounds.stream().map(figure::applyAsDouble).toList(), whySkipped);
  }

  Series series(String figure) {
    return series(figures -> figures.get(figure));
  }

  Series nsPerTask() {
    return series("ns_per_task");
  }
}
