package dev.tasklight.analysis.internal.metrics;

/** The mean and the standard deviation of some times, by Welford's method. */
public final class RunningStats {
  private long count;
  private double mean;
  private double squares;

  public void add(long ns) {
    double offset = ns - mean;
    mean += offset / ++count;
    squares += offset * (ns - mean);
  }

  public long count() {
    return count;
  }

  public double mean() {
    return mean;
  }

  /** 0 for fewer than two values. */
  public double deviation() {
    return count < 2 ? 0 : Math.sqrt(squares / (count - 1));
  }
}
