package dev.tasklight.trace.internal;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads times as users type them, in a profile string or on the command line. */
public final class Durations {
  /** 73 years. Longer times become this, so that a few can be added without overflow. */
  public static final long LONGEST_NS = Long.MAX_VALUE / 4;

  private static final Pattern DURATION =
      Pattern.compile(
          "((?:\\d{1,19}(?:\\.\\d{0,19})?|\\.\\d{1,19})(?:e[-+]?\\d{1,2})?)\\s*+(\\D*)");
  private static final long SECOND_NS = 1_000_000_000;

  private Durations() {}

  /**
   * Reads such as {@code 90s}, {@code 1.5 ms} or {@code 1e3us}, in either case. Only zero needs no
   * unit.
   *
   * @return nothing if the text is not a time
   */
  public static OptionalLong parseNs(String text) {
    Matcher parts = DURATION.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      return OptionalLong.empty();
    }
    BigDecimal number = new BigDecimal(parts.group(1));
    long unitNs = number.signum() == 0 && parts.group(2).isEmpty() ? 1 : unitNs(parts.group(2));
    if (unitNs == 0) {
      return OptionalLong.empty();
    }
    BigDecimal ns = number.multiply(BigDecimal.valueOf(unitNs)).min(BigDecimal.valueOf(LONGEST_NS));
    return OptionalLong.of(ns.setScale(0, RoundingMode.HALF_UP).longValue());
  }

  private static long unitNs(String unit) {
    return switch (unit) {
      case "ns" -> 1;
      // Keyboards give the micro sign or the Greek letter.
      case "us", "µs", "μs" -> 1_000;
      case "ms" -> 1_000_000;
      case "s" -> SECOND_NS;
      case "m", "min" -> 60 * SECOND_NS;
      case "h" -> 3600 * SECOND_NS;
      default -> 0;
    };
  }
}
