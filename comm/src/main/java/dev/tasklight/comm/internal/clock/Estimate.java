package dev.tasklight.comm.internal.clock;

/** What rank 0's clock showed at one reading of another clock, give or take {@code errorNs}. */
record Estimate(long localNs, long rankZeroNs, long errorNs) {
  /** Stands in before the first probe. */
  static final Estimate NONE = new Estimate(0, 0, -1);

  /** Two clocks part by at most 1 ns in this many, which is the 500 ppm that NTP may slew one. */
  private static final long DRIFT_DIVISOR = 2000;

  /** From the news that rank 0's clock showed a time between two readings of this one. */
  static Estimate ofProbe(long sentNs, long rankZeroNs, long receivedNs) {
    long halfNs = (receivedNs - sentNs + 1) / 2;
    return new Estimate(sentNs + halfNs, rankZeroNs, halfNs + halfNs / DRIFT_DIVISOR + 1);
  }

  /** The same knowledge at another reading. It is less certain, since clocks drift. */
  Estimate at(long otherNs) {
    long elapsedNs = otherNs - localNs;
    return new Estimate(
        otherNs, rankZeroNs + elapsedNs, errorNs + Math.abs(elapsedNs) / DRIFT_DIVISOR + 1);
  }

  Estimate orBetter(Estimate newer) {
    return equals(NONE) || newer.errorNs <= at(newer.localNs).errorNs ? newer : this;
  }
}
