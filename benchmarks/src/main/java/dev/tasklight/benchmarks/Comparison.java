package dev.tasklight.benchmarks;

/** One line of the table: our figure beside a peer's, and the goal for the two together. */
record Comparison(String title, String unit, Series ours, Series peer, Goal goal) {
  /** What is held to a bound. */
  enum Measure {
    RATIO,
    /**
     * Of each side's best round. Whether two cores share a cache can change between turns, and
     * changes the time of a message twofold.
     */
    RATIO_OF_BESTS,
    /** Ours less the peer's. */
    EXCESS,
    /** Ours alone; the peer is there for scale. */
    OURS
  }

  /** A bound of NaN is no goal: the line is for information. */
  record Goal(Measure measure, boolean atMost, double bound) {
    static final Goal NONE = ratioAtMost(Double.NaN);

    static Goal ratioAtMost(double bound) {
      return new Goal(Measure.RATIO, true, bound);
    }

    static Goal ratioAtLeast(double bound) {
      return new Goal(Measure.RATIO, false, bound);
    }

    /** The same bound, for each side's best round. */
    Goal ofBests() {
      return new Goal(Measure.RATIO_OF_BESTS, atMost, bound);
    }

    static Goal excessAtMost(double bound) {
      return new Goal(Measure.EXCESS, true, bound);
    }

    static Goal oursAtMost(double bound) {
      return new Goal(Measure.OURS, true, bound);
    }

    boolean isSet() {
      return !Double.isNaN(bound);
    }
  }

  /** Taken round by round, since only figures of one round saw the same machine. */
  Series result() {
    return switch (goal.measure()) {
      // Noise can make a peer's extra time negative, and that must not pass for a win.
      case RATIO -> ours.zip(peer, (a, b) -> b > 0 ? a / b : Double.POSITIVE_INFINITY);
      case RATIO_OF_BESTS ->
          ours.best(goal.atMost()).zip(peer.best(goal.atMost()), (a, b) -> a / b);
      case EXCESS -> ours.minus(peer);
      case OURS -> ours;
    };
  }

  /** "met", "missed", "skipped", or "" where there is no goal. */
  String verdict() {
    if (result().isSkipped()) {
      return "skipped";
    }
    if (!goal.isSet()) {
      return "";
    }
    double median = result().median();
    return (goal.atMost() ? median <= goal.bound() : median >= goal.bound()) ? "met" : "missed";
  }
}
