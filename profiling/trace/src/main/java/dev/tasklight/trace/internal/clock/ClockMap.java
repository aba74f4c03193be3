package dev.tasklight.trace.internal.clock;

import dev.tasklight.trace.internal.format.Blocks;
import dev.tasklight.trace.internal.format.FieldReader;
import dev.tasklight.trace.internal.format.FieldWriter;
import dev.tasklight.trace.internal.format.MalformedException;
import java.util.Arrays;

/**
 * A monotone map from one clock to the trace's: a line, plus lifts. A lift raises all times from
 * some instant on, and then fades, so that one late message does not shift the rest of the run.
 */
public final class ClockMap {
  /** A lift loses 1 ns in this many. Slower than time itself, so the map never runs backwards. */
  private static final double FADE = 1024;

  private final long baseNs;
  private final double slope;
  private long baseMappedNs;
  private long[] liftStartsNs = new long[0];
  private long[] liftsNs = new long[0];
  private int lifts;

  /** Maps {@code baseNs} to {@code baseMappedNs}, and gains {@code slope} ns on each ns after. */
  public ClockMap(long baseNs, long baseMappedNs, double slope) {
    this.baseNs = baseNs;
    this.baseMappedNs = baseMappedNs;
    this.slope = slope;
  }

  public static ClockMap identity() {
    return new ClockMap(0, 0, 0);
  }

  public long map(long rawNs) {
    long elapsed = rawNs - baseNs;
    if (slope == 0 && lifts == 0) {
      return baseMappedNs + elapsed;
    }
    // Round only once. Two roundings could both step down at one instant, and time would go back.
    return baseMappedNs + elapsed + (long) Math.floor(elapsed * slope + liftAt(rawNs));
  }

  /** Raises the map from {@code rawNs} on, so that it gives at least {@code mappedNs} there. */
  public void lift(long rawNs, long mappedNs) {
    long height = (long) Math.ceil(liftAt(rawNs)) + mappedNs - map(rawNs);
    if (lifts > 0 && liftStartsNs[lifts - 1] == rawNs) {
      lifts--;
    }
    addLift(rawNs, height);
  }

  public void shift(long ns) {
    baseMappedNs += ns;
  }

  public int lifts() {
    return lifts;
  }

  public long largestLiftNs() {
    return Arrays.stream(liftsNs, 0, lifts).max().orElse(0);
  }

  public FieldWriter writeLine(FieldWriter out) {
    return out.signed(baseNs).signed(baseMappedNs).real(slope);
  }

  public static ClockMap readLine(FieldReader in) {
    ClockMap map = new ClockMap(Blocks.checkTime(in.signed()), in.signed(), in.real());
    if (!(Math.abs(map.slope) < 0.5)) {
      throw new MalformedException("a clock drifts by " + map.slope);
    }
    return map;
  }

  public FieldWriter writeLifts(FieldWriter out, int from, int to) {
    for (int i = from; i < to; i++) {
      out.signed(liftStartsNs[i]).unsigned(liftsNs[i]);
    }
    return out;
  }

  public void readLifts(FieldReader in) {
    while (in.hasMore()) {
      long rawNs = Blocks.checkTime(in.signed());
      long heightNs = Blocks.checkTime(in.unsigned());
      if ((lifts > 0 && rawNs <= liftStartsNs[lifts - 1]) || heightNs < liftAt(rawNs)) {
        throw new MalformedException("a clock runs backwards");
      }
      addLift(rawNs, heightNs);
    }
  }

  private void addLift(long rawNs, long heightNs) {
    if (lifts == liftsNs.length) {
      liftStartsNs = Arrays.copyOf(liftStartsNs, lifts * 2 + 4);
      liftsNs = Arrays.copyOf(liftsNs, lifts * 2 + 4);
    }
    liftStartsNs[lifts] = rawNs;
    liftsNs[lifts++] = heightNs;
  }

  private double liftAt(long rawNs) {
    int found = Arrays.binarySearch(liftStartsNs, 0, lifts, rawNs);
    int at = found >= 0 ? found : -found - 2;
    return at < 0 ? 0 : Math.max(0, liftsNs[at] - (rawNs - liftStartsNs[at]) / FADE);
  }
}
