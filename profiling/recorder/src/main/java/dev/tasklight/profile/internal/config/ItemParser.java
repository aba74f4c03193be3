package dev.tasklight.profile.internal.config;

import dev.tasklight.trace.internal.support.UserText;
import java.util.ArrayList;
import java.util.List;

/** Splits a profile string into items. It knows the punctuation, and none of the words. */
public final class ItemParser {
  private static final int MAX_CHARS = 1 << 16;

  private final String text;
  private int at;

  private ItemParser(String text) {
    this.text = text;
  }

  public static List<Item> parse(String text) {
    if (text.length() > MAX_CHARS) {
      throw new ProfileException("the profile string is longer than " + MAX_CHARS + " characters");
    }
    // The JVM puts this character in place of each byte that it could not decode.
    int undecoded = text.indexOf('\uFFFD');
    if (undecoded >= 0) {
      throw mistake(text, undecoded, "this is not UTF-8 text, or the locale is not a UTF-8 one");
    }
    ItemParser parser = new ItemParser(text);
    List<Item> items = parser.items(true);
    if (parser.at < text.length()) {
      throw mistake(text, parser.at, "this ')' closes nothing");
    }
    return items;
  }

  static ProfileException mistake(String text, int at, String cause) {
    int from = Math.max(0, at - 40);
    String near = UserText.printable(text.substring(from, Math.min(text.length(), at + 40)));
    return new ProfileException(
        "at position " + (at + 1) + " of the profile string \"" + near + "\": " + cause);
  }

  private List<Item> items(boolean outermost) {
    List<Item> items = new ArrayList<>();
    while (skipBlanks() && text.charAt(at) != ')') {
      if (text.charAt(at) == ',') {
        at++;
      } else {
        items.add(item(outermost));
        if (skipBlanks() && text.charAt(at) != ',' && text.charAt(at) != ')') {
          throw mistake(text, at, "expected a comma here");
        }
      }
    }
    return items;
  }

  private Item item(boolean outermost) {
    int start = at;
    String name = word("=(),");
    if (name.isEmpty()) {
      throw mistake(text, start, "expected a name here");
    }
    if (accept('=')) {
      skipBlanks();
      int valueAt = at;
      String value = word("(),");
      if (at < text.length() && text.charAt(at) == '(') {
        throw mistake(text, at, "a value with parentheses or commas needs quotes round it");
      }
      return new Item(text, start, name, valueAt, value, List.of());
    }
    List<Item> options = List.of();
    if (outermost && accept('(')) {
      int opening = at - 1;
      options = items(false);
      if (!accept(')')) {
        throw mistake(text, opening, "this '(' is never closed");
      }
    }
    return new Item(text, start, name, start, null, options);
  }

  private String word(String stops) {
    int start = at;
    if (at < text.length() && (text.charAt(at) == '"' || text.charAt(at) == '\'')) {
      int end = text.indexOf(text.charAt(at), start + 1);
      if (end < 0) {
        throw mistake(text, start, "this quote is never closed");
      }
      at = end + 1;
      return text.substring(start + 1, end);
    }
    int end = at;
    while (at < text.length() && stops.indexOf(text.charAt(at)) < 0) {
      if (!UserText.isBlank(text.charAt(at++))) {
        end = at;
      }
    }
    return text.substring(start, end);
  }

  private boolean accept(char wanted) {
    boolean found = skipBlanks() && text.charAt(at) == wanted;
    at += found ? 1 : 0;
    return found;
  }

  /** Returns whether anything is left. */
  private boolean skipBlanks() {
    while (at < text.length() && UserText.isBlank(text.charAt(at))) {
      at++;
    }
    return at < text.length();
  }
}
