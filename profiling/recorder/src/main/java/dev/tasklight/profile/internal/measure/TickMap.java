package dev.tasklight.profile.internal.measure;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Turns Flight Recorder's ticks into {@link System#nanoTime}, by straight lines between instants at
 * which both were read. Flight Recorder's own conversion trusts the processor's nominal speed, and
 * so can be off by milliseconds after one second.
 */
final class TickMap {
  private final NavigableMap<Long, Long> nsByTicks = new TreeMap<>();

  void add(long ticks, long timeNs) {
    nsByTicks.put(ticks, timeNs);
  }

  long toNs(long ticks) {
    if (nsByTicks.size() < 2) {
      throw new IllegalStateException("the recording does not say how fast its clock ran");
    }
    Map.Entry<Long, Long> from = nsByTicks.floorEntry(ticks);
    Map.Entry<Long, Long> to = nsByTicks.higherEntry(ticks);
    if (from == null || to == null) {
      from = nsByTicks.firstEntry();
      to = nsByTicks.lastEntry();
    }
    double nsPerTick = (double) (to.getValue() - from.getValue()) / (to.getKey() - from.getKey());
    return from.getValue() + Math.round((ticks - from.getKey()) * nsPerTick);
  }
}
