package dev.tasklight.profile.internal.config;

import dev.tasklight.trace.internal.support.Quantities;
import dev.tasklight.trace.internal.support.Spelling;
import dev.tasklight.trace.internal.support.UserText;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One element of a profile string: {@code name}, {@code name=value} or {@code name(options)}.
 *
 * @param at where it starts in {@code text}, and {@code valueAt} where its value does
 */
public record Item(
    String text, int at, String name, int valueAt, @Nullable String value, List<Item> options) {
  public String requireValue() {
    if (value == null || value.isEmpty()) {
      throw mistake(UserText.quote(name) + " needs a value after '='");
    }
    return value;
  }

  /** Reads the value, and blames its position if {@code reader} finds it illegal. */
  <T> T parse(Function<String, T> reader) {
    try {
      return reader.apply(requireValue());
    } catch (InvalidPathException e) {
      throw ItemParser.mistake(text, valueAt, "this is not a path: " + e.getReason());
    } catch (IllegalArgumentException e) {
      throw ItemParser.mistake(text, valueAt, String.valueOf(e.getMessage()));
    }
  }

  /** A shell leaves a {@code ~} inside an argument as it is, so it is expanded here. */
  String path() {
    return parse(
        text -> {
          boolean atHome = text.equals("~") || text.startsWith("~/");
          String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
          return (atHome ? Path.of(home, text.substring(1)) : Path.of(text)).toString();
        });
  }

  String oneOf(List<String> choices) {
    return parse(word -> Spelling.require("value", word, choices));
  }

  long timeNs() {
    return Quantities.timeNs(requireValue())
        .orElseThrow(() -> valueIsNot("a duration with a unit, such as 500ms, 90s, 5min or 1h"));
  }

  long bytes() {
    return Quantities.bytes(requireValue())
        .orElseThrow(() -> valueIsNot("a size, such as 500MB or 2GiB"));
  }

  boolean flag() {
    return value == null || oneOf(List.of("true", "false")).equals("true");
  }

  void requireNameIn(String what, List<String> names) {
    if (!names.contains(name)) {
      throw mistake(Spelling.unknown(what, name, names));
    }
  }

  ProfileException mistake(String cause) {
    return ItemParser.mistake(text, at, cause);
  }

  private ProfileException valueIsNot(String expected) {
    return ItemParser.mistake(
        text, valueAt, UserText.quote(requireValue()) + " is not " + expected);
  }
}
