package dev.tasklight.profile.internal.config;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads durations and sizes. */
public final class Quantities {
  private static final Pattern QUANTITY =
      Pattern.compile("([0-9]{1,19}(?:\\.[0-9]{0,19})?|\\.[0-9]{1,19})\\s*(\\S*)");
  private static final long SECOND_NS = 1_000_000_000;

  private Quantities() {}

  public static long durationNs(String text) {
    Matcher parts = QUANTITY.matcher(text);
    long unit =
        switch (parts.matches() ? parts.group(2) : "") {
          case "ns" -> 1;
          case "us", "µs" -> 1_000;
          case "ms" -> 1_000_000;
          case "s" -> SECOND_NS;
          case "m", "min" -> 60 * SECOND_NS;
          case "h" -> 3600 * SECOND_NS;
          default ->
              throw new IllegalArgumentException(
                  Spelling.quote(text)
                      + " is not a duration with a unit, such as 500ms, 90s, 5min or 1h");
        };
    return times(parts, unit);
  }

  public static long bytes(String text) {
    Matcher parts = QUANTITY.matcher(text);
    String unit = parts.matches() ? parts.group(2).toLowerCase(Locale.ROOT) : "?";
    if (!unit.matches("b?|[kmgt](i?b)?")) {
      throw new IllegalArgumentException(
          Spelling.quote(text) + " is not a size, such as 500MB or 2GiB");
    }
    int power = unit.isEmpty() ? 0 : "bkmgt".indexOf(unit.charAt(0));
    return times(parts, (long) Math.pow(unit.contains("i") ? 1024 : 1000, power));
  }

  private static long times(Matcher parts, long unit) {
    BigDecimal value = new BigDecimal(parts.group(1)).multiply(BigDecimal.valueOf(unit));
    return value.min(BigDecimal.valueOf(Long.MAX_VALUE / 4)).longValue();
  }
}
