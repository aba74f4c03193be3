package dev.tasklight.benchmarks.analysis.corpus;

import dev.tasklight.LongTemplate;
import dev.tasklight.World;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Programs that spend their time in the JDK. With {@code faulty} off, each has the advised fix. */
final class Libraries {
  private Libraries() {}

  static void coldFormat(World world, boolean faulty) {
    cold(
        world,
        faulty,
        key ->
            IntStream.range(0, 1000)
                .mapToLong(i -> String.format(Locale.ROOT, "%08x %,d", key, i).length())
                .sum());
  }

  static void coldDecimals(World world, boolean faulty) {
    cold(world, faulty, key -> IntStream.range(0, 200).mapToLong(i -> invoice(key, i)).sum());
  }

  private static long invoice(long key, int line) {
    String amount = new BigDecimal(key + "." + line).pow(5).toPlainString().replaceAll("1+", "1");
    return (amount + LocalDate.ofEpochDay(key + line).format(DateTimeFormatter.ISO_DATE)).length();
  }

  /** Code that nothing has called yet, unless the fix leaves the start out of the trace. */
  private static void cold(World world, boolean faulty, LongUnaryOperator kernel) {
    LongTemplate.Body body = (k, t) -> Work.keep(kernel.applyAsLong(k));
    if (!faulty) {
      world.profiler().off();
      Work.bag(world, 400, body);
      world.profiler().on();
    }
    Work.bag(world, 100, body);
  }

  /** The first of several like stages does twenty times their work, and none of it is needed. */
  static void oneSlowStage(World world, boolean faulty) {
    stages(world, key -> first(key, faulty ? 20 * Stage.STEPS : 0));
  }

  /** One stage looks numbers up in a list, or else in a set. */
  static void linearSearch(World world, boolean faulty) {
    List<Long> list = LongStream.range(0, 5000).boxed().toList();
    Collection<Long> known = faulty ? list : new HashSet<>(list);
    stages(world, key -> countKnown(known, key));
  }

  private static long countKnown(Collection<Long> known, long key) {
    long count = 0;
    for (long i = 0; i < 1000; i++) {
      count += known.contains(key + 10 * i) ? 1 : 0;
    }
    return count;
  }

  private static long first(long key, int steps) {
    long state = key | 1;
    for (int i = 0; i < steps; i++) {
      state = state * state + 1;
    }
    return state;
  }

  private static void stages(World world, LongUnaryOperator first) {
    Work.bag(
        world,
        80,
        (k, t) -> {
          Work.keep(first.applyAsLong(k));
          for (Stage stage : Stage.values()) {
            Work.keep(stage.run(k));
          }
        });
  }
}
