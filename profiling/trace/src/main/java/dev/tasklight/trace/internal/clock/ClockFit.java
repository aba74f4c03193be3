package dev.tasklight.trace.internal.clock;

import java.util.List;

/**
 * The line that takes one clock to rank 0's.
 *
 * <p>Each probe bounds the offset from both sides, whatever the network did, so the true line runs
 * through a corridor. We take the middle of it, and its width is the uncertainty. A slow probe
 * gives loose bounds and does no harm, where it would pull a least-squares fit.
 *
 * @param offsetNs rank 0's time less this clock's, at {@code baseNs}
 * @param slope what rank 0's clock gains on each nanosecond of this one
 */
public record ClockFit(long baseNs, long offsetNs, double slope, long uncertaintyNs) {
  /** The most that NTP slews a clock. */
  private static final double MAX_SLOPE = 500e-6;

  private static final int SEARCH_STEPS = 60;

  public ClockMap toMap() {
    return new ClockMap(baseNs, baseNs + offsetNs, slope);
  }

  /** Fits at least one probe, for a clock that was in use from {@code startNs} to {@code endNs}. */
  public static ClockFit of(List<Probe> probes, long startNs, long endNs) {
    Probe first = probes.get(0);
    Corridor corridor = new Corridor(probes, startNs, first.rankZeroNs() - first.sentNs());
    double widest = corridor.widestSlope();
    double least = corridor.lastSlopeThatFits(widest, -MAX_SLOPE);
    double most = corridor.lastSlopeThatFits(widest, MAX_SLOPE);
    // Drift that the probes cannot tell from none is not worth extrapolating.
    double slope = least <= 0 && most >= 0 ? 0 : (least + most) / 2;
    double offset = (corridor.floor(slope) + corridor.ceiling(slope)) / 2;

    double error = Math.abs(corridor.width(slope)) / 2;
    for (double other : new double[] {least, widest, most}) {
      for (double elapsed : new double[] {0, (double) (endNs - startNs)}) {
        double apart = (other - slope) * elapsed - offset;
        error = Math.max(error, Math.abs(corridor.floor(other) + apart));
        error = Math.max(error, Math.abs(corridor.ceiling(other) + apart));
      }
    }
    if (corridor.width(widest) < 0) {
      // No line fits, since the drift itself changed. The best probe still bounds what we know.
      error += probes.stream().mapToLong(p -> p.receivedNs() - p.sentNs()).min().orElse(0);
    }
    long offsetNs = corridor.roughOffsetNs() + Math.round(offset);
    return new ClockFit(startNs, offsetNs, slope, (long) Math.ceil(error));
  }

  /**
   * The lines that all probes allow. A rough offset is subtracted first, so that a double holds the
   * rest to the nanosecond.
   */
  private record Corridor(List<Probe> probes, long baseNs, long roughOffsetNs) {
    double floor(double slope) {
      double floor = Double.NEGATIVE_INFINITY;
      for (Probe probe : probes) {
        floor = Math.max(floor, bound(probe, probe.receivedNs(), slope));
      }
      return floor;
    }

    double ceiling(double slope) {
      double ceiling = Double.POSITIVE_INFINITY;
      for (Probe probe : probes) {
        ceiling = Math.min(ceiling, bound(probe, probe.sentNs(), slope));
      }
      return ceiling;
    }

    double width(double slope) {
      return ceiling(slope) - floor(slope);
    }

    /** The width is concave in the slope, so a ternary search finds its top. */
    double widestSlope() {
      double low = -MAX_SLOPE;
      double high = MAX_SLOPE;
      for (int i = 0; i < SEARCH_STEPS; i++) {
        double third = (high - low) / 3;
        if (width(low + third) < width(high - third)) {
          low += third;
        } else {
          high -= third;
        }
      }
      return (low + high) / 2;
    }

    double lastSlopeThatFits(double from, double towards) {
      double inside = from;
      double outside = towards;
      for (int i = 0; i < SEARCH_STEPS; i++) {
        double middle = (inside + outside) / 2;
        if (width(middle) >= 0) {
          inside = middle;
        } else {
          outside = middle;
        }
      }
      return inside;
    }

    private double bound(Probe probe, long localNs, double slope) {
      return (double) (probe.rankZeroNs() - localNs - roughOffsetNs) - slope * (localNs - baseNs);
    }
  }
}
