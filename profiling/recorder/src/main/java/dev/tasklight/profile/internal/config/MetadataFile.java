package dev.tasklight.profile.internal.config;

import dev.tasklight.trace.internal.support.Spelling;
import dev.tasklight.trace.internal.support.UserText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the JSON object of {@code metadata(file=F)}. As in Caliper, the keys of nested objects are
 * joined with dots. The recorder goes into users' programs, so it brings no JSON library.
 */
final class MetadataFile {
  private static final int MAX_MEBIBYTES = 1;
  private static final int MAX_DEPTH = 32;
  private static final int MAX_KEY_CHARS = 1024;
  private static final Pattern LITERAL =
      Pattern.compile("true|false|null|-?[0-9]+(\\.[0-9]+)?([eE][-+]?[0-9]+)?");
  private static final Pattern ESCAPE = Pattern.compile("[\"\\\\/bfnrt]|u[0-9a-fA-F]{4}");

  private final String text;
  private int at;

  private MetadataFile(String text) {
    this.text = text;
  }

  /** Reads the file that the item names. If there are {@code keys}, only those are kept. */
  static Map<String, String> read(Item file, List<Item> keys) {
    Map<String, String> all = new LinkedHashMap<>();
    try {
      MetadataFile json = new MetadataFile(UserText.read(Path.of(file.path()), MAX_MEBIBYTES));
      json.expect('{');
      json.readMembers("", 1, all);
      if (json.skipBlanks()) {
        throw json.expected("the end of the file");
      }
    } catch (IOException e) {
      throw file.mistake(
          "cannot read the JSON file "
              + UserText.quote(file.path())
              + ": "
              + ProfileException.reason(e));
    }
    Map<String, String> chosen = keys.isEmpty() ? all : new LinkedHashMap<>();
    for (Item list : keys) {
      for (String key : list.requireValue().split(",", -1)) {
        Map<String, String> found = new LinkedHashMap<>(all);
        found.keySet().removeIf(name -> !(name + ".").startsWith(key.strip() + "."));
        if (found.isEmpty()) {
          throw list.mistake(Spelling.unknown("key", key.strip(), all.keySet()));
        }
        chosen.putAll(found);
      }
    }
    return chosen;
  }

  private void readMembers(String prefix, int depth, Map<String, String> into) throws IOException {
    if (accept('}')) {
      return;
    }
    do {
      expect('"');
      String key = prefix + restOfString();
      expect(':');
      readValue(key, depth, into);
    } while (accept(','));
    expect('}');
  }

  private void readValue(String key, int depth, Map<String, String> into) throws IOException {
    if (depth > MAX_DEPTH || key.length() > MAX_KEY_CHARS) {
      throw expected(
          "at most " + MAX_DEPTH + " levels, and " + MAX_KEY_CHARS + " characters in a key");
    }
    if (accept('{')) {
      readMembers(key + ".", depth + 1, into);
    } else if (accept('[')) {
      readElements(key, depth + 1, into);
    } else if (accept('"')) {
      into.put(key, restOfString());
    } else {
      into.put(key, take(LITERAL, "a value"));
    }
  }

  /** A list stays one value, unless it holds objects, whose keys may mark a value as a secret. */
  private void readElements(String key, int depth, Map<String, String> into) throws IOException {
    int start = at - 1;
    Map<String, String> elements = new LinkedHashMap<>();
    if (!accept(']')) {
      int index = 0;
      do {
        readValue(key + "." + index++, depth, elements);
      } while (accept(','));
      expect(']');
    }
    if (elements.keySet().stream()
        .allMatch(name -> name.substring(key.length()).matches("[.0-9]+"))) {
      into.put(key, evenlySpaced(text.substring(start, at)));
    } else {
      into.putAll(elements);
    }
  }

  /** Two runs' lists must compare equal, however their files were indented. */
  private static String evenlySpaced(String list) {
    StringBuilder even = new StringBuilder();
    boolean inString = false;
    for (int i = 0; i < list.length(); i++) {
      char c = list.charAt(i);
      inString ^= c == '"';
      if (inString || !UserText.isBlank(c)) {
        even.append(c);
      }
      if (c == '\\') {
        even.append(list.charAt(++i));
      } else if (c == ',' && !inString) {
        even.append(' ');
      }
    }
    return even.toString();
  }

  private String restOfString() throws IOException {
    StringBuilder string = new StringBuilder();
    while (at < text.length() && text.charAt(at) != '\n') {
      char c = text.charAt(at++);
      if (c == '"') {
        return string.toString();
      }
      string.append(c == '\\' ? unescape(take(ESCAPE, "an escape after the backslash")) : c);
    }
    throw expected("a closing quote");
  }

  private static char unescape(String escape) {
    return escape.length() > 1
        ? (char) Integer.parseInt(escape.substring(1), 16)
        : "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(escape));
  }

  private String take(Pattern token, String what) throws IOException {
    Matcher matcher = token.matcher(text).region(at, text.length());
    if (!matcher.lookingAt()) {
      throw expected(what);
    }
    at = matcher.end();
    return matcher.group();
  }

  private void expect(char wanted) throws IOException {
    if (!accept(wanted)) {
      throw expected("'" + wanted + "'");
    }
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

  private IOException expected(String what) {
    long line = 1 + text.chars().limit(at).filter(c -> c == '\n').count();
    return new IOException("expected " + what + " on line " + line);
  }
}
