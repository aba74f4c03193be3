package dev.tasklight.workloads.internal.harness;

import static dev.tasklight.workloads.internal.harness.BadInputException.quote;

import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A program's arguments: {@code --name value}, {@code --name=value} and bare operands. Asking for
 * an option declares it, which is all that help and the check for unknown options need.
 */
public final class Options {
  private final Map<String, @Nullable String> given = new LinkedHashMap<>();
  private final Deque<String> operands = new ArrayDeque<>();
  private final StringJoiner synopsis = new StringJoiner(" ");
  private boolean wantsHelp;

  public Options(String... args) {
    Deque<String> rest = new ArrayDeque<>(List.of(args));
    while (!rest.isEmpty()) {
      String word = rest.remove();
      int equals = word.indexOf('=');
      if (word.equals("--help") || word.equals("-h")) {
        wantsHelp = true;
      } else if (!word.startsWith("--")) {
        operands.add(word);
      } else if (equals >= 0) {
        given.put(word.substring(2, equals), word.substring(equals + 1));
      } else if (!word.equals("--")) {
        boolean hasValue = !rest.isEmpty() && !rest.element().startsWith("--");
        given.put(word.substring(2), hasValue ? rest.remove() : null);
      }
    }
  }

  /** Whether an option was given, and has not been asked for yet. */
  public boolean has(String name) {
    return given.containsKey(name);
  }

  public Optional<String> text(String name, String placeholder) {
    synopsis.add("[--" + name + " " + placeholder + "]");
    if (!has(name)) {
      return Optional.empty();
    }
    String value = given.remove(name);
    if (value == null || value.isEmpty()) {
      throw new BadInputException(
          "--" + name + " needs a value, as in --" + name + " " + placeholder);
    }
    return Optional.of(value);
  }

  public int integer(String name, int fallback, int min, int max) {
    String text = text(name, Integer.toString(fallback)).orElse(null);
    double value = text == null ? fallback : parse(text);
    if (text != null && !(value >= min && value <= max && value == Math.rint(value))) {
      throw mustBe(name, "a whole number from " + min + " to " + max, text);
    }
    return (int) value;
  }

  public double number(String name, double fallback, double min, double max) {
    String text = text(name, plain(fallback)).orElse(null);
    double value = text == null ? fallback : parse(text);
    if (text != null && !(value >= min && value <= max)) {
      throw mustBe(name, "a number from " + plain(min) + " to " + plain(max), text);
    }
    return value;
  }

  /** Reads one of an enum's constants, written in lower case. */
  public <E extends Enum<E>> E choice(String name, E fallback) {
    Map<String, E> choices = new LinkedHashMap<>();
    for (E constant : fallback.getDeclaringClass().getEnumConstants()) {
      choices.put(lowerCase(constant.name()), constant);
    }
    String text = text(name, lowerCase(fallback.name())).orElse(fallback.name());
    E chosen = choices.get(lowerCase(text));
    if (chosen == null) {
      throw mustBe(name, "one of " + String.join(", ", choices.keySet()), text);
    }
    return chosen;
  }

  /** Takes the next operand, which must be there. */
  public String operand(String placeholder) {
    synopsis.add(placeholder);
    if (operands.isEmpty() && !wantsHelp) {
      throw new BadInputException("the argument " + placeholder + " is missing");
    }
    return operands.isEmpty() ? placeholder : operands.remove();
  }

  public boolean wantsHelp() {
    return wantsHelp;
  }

  /** The options asked for so far, with their defaults. */
  public String synopsis() {
    return synopsis.toString();
  }

  /** Refuses any argument that nobody has asked for. */
  public void rejectTheRest() {
    String expected = "; the arguments are " + synopsis;
    if (!given.isEmpty()) {
      String first = given.keySet().iterator().next();
      throw new BadInputException("unknown option " + quote("--" + first) + expected);
    }
    if (!operands.isEmpty()) {
      throw new BadInputException("unexpected argument " + quote(operands.element()) + expected);
    }
  }

  private static double parse(String text) {
    try {
      return new BigDecimal(text).doubleValue();
    } catch (NumberFormatException e) {
      return Double.NaN;
    }
  }

  private static String plain(double value) {
    return lowerCase(Double.toString(value)).replaceFirst("\\.0(?!\\d)", "");
  }

  private static String lowerCase(String text) {
    return text.toLowerCase(Locale.ROOT);
  }

  private static BadInputException mustBe(String name, String expected, String text) {
    return new BadInputException("--" + name + " must be " + expected + ", not " + quote(text));
  }
}
