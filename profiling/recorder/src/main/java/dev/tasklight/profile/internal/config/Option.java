package dev.tasklight.profile.internal.config;

import java.util.List;
import java.util.function.Function;

/**
 * The one declaration of an option of the profile string. The parser, the help and the manual's
 * page derive from it.
 *
 * @param argument how its value is written, such as {@code PATH}, or empty for a flag
 * @param reader reads and checks one occurrence
 * @param fallback the value if the option is not given
 * @param shownDefault that value in words, or empty if there is nothing to say
 */
record Option<T>(
    String name,
    String argument,
    Function<Item, T> reader,
    T fallback,
    String shownDefault,
    String description) {
  private static final long MIN_INTERVAL_NS = 1_000_000;

  static Option<Boolean> flag(String name, String description) {
    return new Option<>(name, "", Item::flag, false, "", description);
  }

  /** One of a few words. The first is the default. */
  static Option<String> choice(String name, List<String> words, String description) {
    String first = words.get(0);
    return new Option<>(
        name, String.join("|", words), item -> item.oneOf(words), first, first, description);
  }

  /** A path, which is empty if the option is not given. */
  static Option<String> path(String name, String shownDefault, String description) {
    return new Option<>(name, "PATH", Item::path, "", shownDefault, description);
  }

  /** The target of an {@link Output}. */
  static Option<String> output(String stream, String description) {
    return new Option<>("output", "PATH", Item::path, stream, stream, description);
  }

  /** Nanoseconds, or -1 if the option is not given. */
  static Option<Long> time(String name, String description) {
    return new Option<>(name, "TIME", Item::timeNs, -1L, "", description);
  }

  /** Nanoseconds between two outputs, or 0 if the option is not given. */
  static Option<Long> interval(String description) {
    return new Option<>("interval", "TIME", Option::readIntervalNs, 0L, "", description);
  }

  /** The values of all occurrences of this option among the items, in order. */
  List<T> allIn(List<Item> items) {
    return items.stream().filter(item -> item.name().equals(name)).map(reader).toList();
  }

  /** The value of the last occurrence, or the default. */
  T in(List<Item> items) {
    List<T> values = allIn(items);
    return values.isEmpty() ? fallback : values.get(values.size() - 1);
  }

  String syntax() {
    return argument.isEmpty() ? name : name + "=" + argument;
  }

  /** The description, with the default if there is one to show. */
  String explanation() {
    return shownDefault.isEmpty() ? description : description + " (default: " + shownDefault + ")";
  }

  private static long readIntervalNs(Item item) {
    long intervalNs = item.timeNs();
    if (intervalNs < MIN_INTERVAL_NS) {
      throw item.mistake("an interval is at least 1ms");
    }
    return intervalNs;
  }
}
