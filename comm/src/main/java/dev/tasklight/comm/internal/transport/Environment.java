package dev.tasklight.comm.internal.transport;

import dev.tasklight.trace.internal.support.Quantities;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A process's environment variables, in which an empty value counts as none. */
public final class Environment {
  private final Map<String, String> variables;

  private Environment(Map<String, String> variables) {
    this.variables = variables;
  }

  public static Environment of(Map<String, String> variables) {
    return new Environment(variables);
  }

  public Optional<String> variable(String name) {
    String value = variables.get(name);
    return value == null || value.isEmpty() ? Optional.empty() : Optional.of(value);
  }

  public boolean has(String name) {
    return variable(name).isPresent();
  }

  /** The setting {@code a.b}: the property {@code tasklight.a.b}, else {@code TASKLIGHT_A_B}. */
  public Optional<String> setting(String name) {
    String property = System.getProperty("tasklight." + name, "");
    return property.isEmpty() ? variable(variableOf(name)) : Optional.of(property);
  }

  /** A setting that is a positive whole number. */
  public int numericSetting(String name, int otherwise) {
    Optional<String> text = setting(name);
    return text.isEmpty() ? otherwise : parse(variableOf(name), text.get(), 1);
  }

  public Map<String, String> variables() {
    return variables;
  }

  public int number(String name) {
    return parse(name, variable(name).orElse(""), 0);
  }

  public int number(String name, int otherwise) {
    return has(name) ? number(name) : otherwise;
  }

  private static String variableOf(String setting) {
    return "TASKLIGHT_" + setting.toUpperCase(Locale.ROOT).replace('.', '_');
  }

  private static int parse(String name, String text, int least) {
    int number = Quantities.count(text).orElse(-1);
    if (number < least) {
      throw new IllegalArgumentException(
          name + " must be a whole number from " + least + " up, not '" + text + "'");
    }
    return number;
  }
}
