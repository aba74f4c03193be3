package dev.tasklight.profile;

import dev.tasklight.profile.internal.lifecycle.Sessions;
import dev.tasklight.profile.internal.services.counters.CounterSource;
import dev.tasklight.profile.internal.services.counters.Histogram;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Adds performance counters to the calling thread's rank, and reads those of any rank. A counter is
 * a number that can be asked for while the job runs, whether or not it is profiled. The runtime has
 * its own, and a program adds more by giving callbacks.
 *
 * <pre>{@code
 * Counters.registerValue("/cache/size", "entries", cache::size);
 * CounterSet sizes = Counters.select("/cache{locality#0/total}/size");
 * }</pre>
 *
 * <p>A name has the form {@code /object/counter}. Registering it again replaces the counter. The
 * callbacks run on whichever thread reads, so they must be thread-safe and quick.
 */
public final class Counters {
  /** Names the elements of an array counter: when it is registered, and at each reinit. */
  @FunctionalInterface
  public interface Labels {
    List<String> rebuild(boolean reset);
  }

  private Counters() {}

  public static void registerValue(String name, String unit, DoubleSupplier level) {
    register(name, CounterSource.of(CounterValue.Kind.RAW, unit, level));
  }

  /** {@code count} gives the total since the start. Resets are done for it. */
  public static void registerCount(String name, String unit, LongSupplier count) {
    register(
        name, CounterSource.of(CounterValue.Kind.COUNT, unit, () -> (double) count.getAsLong()));
  }

  /** Both callbacks give totals since the start. */
  public static void registerAverage(
      String name, String unit, DoubleSupplier sum, LongSupplier count) {
    register(
        name,
        CounterSource.average(
            unit, () -> new double[] {sum.getAsDouble(), (double) count.getAsLong()}));
  }

  /**
   * Registers a histogram, and returns what adds an observation to it from any thread.
   *
   * @param bounds ascending; each is the least value of a bucket, and one more holds what is below
   */
  public static DoubleConsumer registerHistogram(String name, double... bounds) {
    Histogram histogram = new Histogram(bounds);
    register(
        name,
        CounterSource.labelled(
            CounterValue.Kind.HISTOGRAM, reset -> histogram.labels(), histogram::counts));
    return histogram::add;
  }

  /** {@code counts} gives totals in the order of the labels. Any beyond them wait for a reinit. */
  public static void registerArray(String name, Labels labels, Supplier<long[]> counts) {
    register(name, CounterSource.labelled(CounterValue.Kind.ARRAY, labels, counts));
  }

  /**
   * The counters that match any of the patterns.
   *
   * @throws IllegalArgumentException for a bad pattern, or an unknown type with no wildcard
   */
  public static CounterSet select(String... patterns) {
    return Sessions.current().counters(patterns);
  }

  /** Reinitialises the counters that the profile string prints. One rank's call serves for all. */
  public static void reinitActive(boolean reset) {
    Sessions.current().services().reinitActive(reset);
  }

  private static void register(String name, CounterSource source) {
    Sessions.current().services().registry().register(name, source);
  }
}
