package dev.tasklight.trace.internal.support;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads times, sizes, rates and counts as users type them. Each method returns nothing if the text
 * is not such a quantity, so that its caller can say which option was wrong. None is negative.
 */
public final class Quantities {
  /** 73 years in nanoseconds. Larger times and sizes become this, so that sums do not overflow. */
  public static final long LARGEST = Long.MAX_VALUE / 4;

  private static final String NUMBER =
      "((?:\\d{1,36}(?:\\.\\d{0,19})?|\\.\\d{1,19})(?:[eE][-+]?\\d{1,2})?)\\s*+";
  private static final Pattern TIME = Pattern.compile(NUMBER + "(\\D*)");
  private static final Pattern SIZE = Pattern.compile(NUMBER + "(?:([kmgt])(?:(i)?b)?|b)?");
  private static final Pattern RATE =
      Pattern.compile(NUMBER + "(?:([kKMGT])(i)?)?(?:(bit|b)|B)(?:/s|ps)?");
  private static final long SECOND_NS = 1_000_000_000;

  private Quantities() {}

  /** Reads such as {@code 90s}, {@code 1.5 ms} or {@code 1e3US}. Only zero needs no unit. */
  public static OptionalLong timeNs(String text) {
    Matcher parts = TIME.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      return OptionalLong.empty();
    }
    BigDecimal number = new BigDecimal(parts.group(1));
    long unitNs = number.signum() == 0 && parts.group(2).isEmpty() ? 1 : unitNs(parts.group(2));
    return unitNs == 0 ? OptionalLong.empty() : times(number, unitNs, RoundingMode.HALF_UP);
  }

  /** Reads such as {@code 4096}, {@code 500MB}, {@code 2g} or {@code 2GiB}, in either case. */
  public static OptionalLong bytes(String text) {
    Matcher parts = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
    return parts.matches()
        ? times(new BigDecimal(parts.group(1)), prefix(parts), RoundingMode.DOWN)
        : OptionalLong.empty();
  }

  /**
   * Reads a rate above zero, such as {@code 12.5GB/s}, {@code 1GiB/s} or {@code 100Gbit/s}. Case
   * matters here, since {@code b} is a bit and {@code B} a byte.
   */
  public static OptionalDouble bytesPerSecond(String text) {
    Matcher parts = RATE.matcher(text.strip());
    double number = parts.matches() ? Double.parseDouble(parts.group(1)) : 0;
    return number == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of(number * prefix(parts) / (parts.group(4) == null ? 1 : Byte.SIZE));
  }

  /** Reads a number without a unit, such as {@code 2}, {@code .5} or {@code 1e3}. */
  public static OptionalDouble number(String text) {
    return text.strip().matches(NUMBER)
        ? OptionalDouble.of(Double.parseDouble(text.strip()))
        : OptionalDouble.empty();
  }

  /** Reads a whole number that fits an int. */
  public static OptionalInt count(String text) {
    long count = text.strip().matches("\\+?\\d{1,18}") ? Long.parseLong(text.strip()) : -1;
    return count < 0 || count > Integer.MAX_VALUE
        ? OptionalInt.empty()
        : OptionalInt.of((int) count);
  }

  private static OptionalLong times(BigDecimal number, long unit, RoundingMode rounding) {
    BigDecimal product = number.multiply(BigDecimal.valueOf(unit)).min(BigDecimal.valueOf(LARGEST));
    return OptionalLong.of(product.setScale(0, rounding).longValue());
  }

  /** The factor of a prefix such as k or Gi, which a size and a rate have in groups 2 and 3. */
  private static long prefix(Matcher parts) {
    String letter = parts.group(2);
    int power = letter == null ? 0 : 1 + "kmgt".indexOf(letter.toLowerCase(Locale.ROOT));
    return (long) Math.pow(parts.group(3) == null ? 1000 : 1024, power);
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
