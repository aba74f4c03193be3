package dev.tasklight.profile.internal.config;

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
      throw mistake(Spelling.quote(name) + " needs a value after '='");
    }
    return value;
  }

  /** Reads the value, and blames its position if {@code reader} finds it illegal. */
  public <T> T parse(Function<String, T> reader) {
    try {
      return reader.apply(requireValue());
    } catch (InvalidPathException e) {
      throw ItemParser.mistake(text, valueAt, "this is not a path: " + e.getReason());
    } catch (IllegalArgumentException e) {
      throw ItemParser.mistake(text, valueAt, String.valueOf(e.getMessage()));
    }
  }

  /** A shell leaves a {@code ~} inside an argument as it is, so it is expanded here. */
  public String path() {
    return parse(
        text -> {
          boolean atHome = text.equals("~") || text.startsWith("~/");
          String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
          return (atHome ? Path.of(home, text.substring(1)) : Path.of(text)).toString();
        });
  }

  public String oneOf(String... choices) {
    return parse(word -> Spelling.require("value", word, List.of(choices)));
  }

  public boolean flag() {
    return value == null || oneOf("true", "false").equals("true");
  }

  public void requireNameIn(String what, List<String> names) {
    if (!names.contains(name)) {
      throw mistake(Spelling.unknown(what, name, names));
    }
  }

  public ProfileException mistake(String cause) {
    return ItemParser.mistake(text, at, cause);
  }
}
