package dev.tasklight.trace.internal.support;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Writes quantities with three significant digits. */
public final class Units {
  private Units() {}

  public static String time(long ns) {
    if (Math.abs(ns) >= 999_500_000) {
      return digits(ns / 1e9) + " s";
    }
    return scaled((double) ns, " ns", " us", " ms");
  }

  public static String bytes(long bytes) {
    return scaled((double) bytes, " B", " kB", " MB", " GB", " TB");
  }

  /** Such as {@code 12.3 G}, to be followed by a unit. */
  public static String amount(double value) {
    double size = Math.abs(value);
    if (!Double.isFinite(value)) {
      return value + " ";
    }
    if (size > 0 && (size < 1 || size >= 999.5e18)) {
      String digits = new BigDecimal(value, new MathContext(3)).stripTrailingZeros().toString();
      return digits.toLowerCase(Locale.ROOT) + " ";
    }
    return scaled(value, " ", " k", " M", " G", " T", " P", " E");
  }

  public static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  /** Such as {@code 1 task} or {@code 1,200 tasks}. */
  public static String count(long count, String noun) {
    String plural = noun.endsWith("y") ? noun.substring(0, noun.length() - 1) + "ies" : noun + "s";
    return count(count) + " " + (count == 1 ? noun : plural);
  }

  public static String percent(long part, long whole) {
    return percent((double) part, (double) whole);
  }

  public static String percent(double part, double whole) {
    return String.format(Locale.ROOT, "%.1f%%", whole == 0 ? 0 : 100 * part / whole);
  }

  public static String change(long before, long after) {
    return change((double) before, (double) after);
  }

  /** The relative change, with its sign. */
  public static String change(double before, double after) {
    if (before == 0) {
      return after == 0 ? "+0.0%" : "new";
    }
    return String.format(Locale.ROOT, "%+.1f%%", 100 * (after - before) / before);
  }

  public static String digits(double value) {
    double size = Math.abs(value);
    return String.format(
        Locale.ROOT, size >= 99.95 ? "%.0f" : size >= 9.995 ? "%.1f" : "%.2f", value);
  }

  private static String scaled(double value, String... units) {
    double shown = value;
    int unit = 0;
    while (Math.abs(shown) >= 999.5 && unit < units.length - 1) {
      shown /= 1000;
      unit++;
    }
    boolean whole = unit == 0 && shown == Math.rint(shown);
    return (whole ? Long.toString((long) shown) : digits(shown)) + units[unit];
  }
}
