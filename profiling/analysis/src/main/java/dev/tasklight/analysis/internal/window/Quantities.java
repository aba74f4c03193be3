package dev.tasklight.analysis.internal.window;

import dev.tasklight.trace.internal.Durations;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads times and bandwidths as users type them. */
public final class Quantities {
  private static final String NUMBER =
      "\\s*((?:\\d{1,18}\\.?\\d{0,18}|\\.\\d{1,18})(?:[eE][-+]?\\d{1,2})?)\\s*";

  private static final Pattern BANDWIDTH =
      Pattern.compile(NUMBER + "(?:([kKMGT])(i)?)?(?:(bit|b)|B)(?:/s|ps)?\\s*");

  private Quantities() {}

  public static boolean isTime(String text) {
    return Durations.parseNs(text).isPresent();
  }

  /** Reads a number that has no sign and no unit. */
  public static OptionalDouble number(String text) {
    return text.matches(NUMBER)
        ? OptionalDouble.of(Double.parseDouble(text.strip()))
        : OptionalDouble.empty();
  }

  /** Reads such as {@code 90s}, {@code 1.5ms} or {@code 0}. */
  public static long timeNs(String text) {
    return Durations.parseNs(text).orElseThrow(() -> notATime(text));
  }

  static BadRequestException notATime(String text) {
    return new BadRequestException(
        "'" + text + "' is not a time: give a number and a unit, such as 90s, 1.5ms or 20us");
  }

  /** Reads such as {@code 12.5GB/s}, {@code 1GiB/s} or {@code 100Gbit/s}. */
  public static double bytesPerSecond(String text) {
    Matcher parts = BANDWIDTH.matcher(text);
    if (!parts.matches() || Double.parseDouble(parts.group(1)) == 0) {
      throw new BadRequestException(
          "'"
              + text
              + "' is not a bandwidth: give a positive number and a unit, such as 12.5GB/s or 100Gbit/s");
    }
    int power =
        parts.group(2) == null ? 0 : 1 + "KMGT".indexOf(parts.group(2).toUpperCase(Locale.ROOT));
    double scale = Math.pow(parts.group(3) == null ? 1000 : 1024, power);
    return Double.parseDouble(parts.group(1)) * scale / (parts.group(4) == null ? 1 : 8);
  }
}
