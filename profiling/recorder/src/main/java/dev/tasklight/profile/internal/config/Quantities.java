package dev.tasklight.profile.internal.config;

import dev.tasklight.trace.internal.Durations;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads durations and sizes. */
public final class Quantities {
  private static final Pattern SIZE =
      Pattern.compile("([0-9]{1,19}(?:\\.[0-9]{0,19})?|\\.[0-9]{1,19})\\s*(\\S*)");

  private Quantities() {}

  public static long durationNs(String text) {
    return Durations.parseNs(text)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    Spelling.quote(text)
                        + " is not a duration with a unit, such as 500ms, 90s, 5min or 1h"));
  }

  public static long bytes(String text) {
    Matcher parts = SIZE.matcher(text);
    String unit = parts.matches() ? parts.group(2).toLowerCase(Locale.ROOT) : "?";
    if (!unit.matches("b?|[kmgt](i?b)?")) {
      throw new IllegalArgumentException(
          Spelling.quote(text) + " is not a size, such as 500MB or 2GiB");
    }
    int power = unit.isEmpty() ? 0 : "bkmgt".indexOf(unit.charAt(0));
    BigDecimal scale = BigDecimal.valueOf(unit.contains("i") ? 1024 : 1000).pow(power);
    BigDecimal value = new BigDecimal(parts.group(1)).multiply(scale);
    return value.min(BigDecimal.valueOf(Long.MAX_VALUE / 4)).longValue();
  }
}
