package dev.tasklight.profile.internal.config;

import dev.tasklight.trace.internal.support.Spelling;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A pattern with {@code *}, {@code ?}, {@code [a-z]}, {@code [!a-z]} and {@code [[:alpha:]]}; a
 * backslash escapes.
 */
public record Glob(String pattern) {
  private static final Pattern CLASS = Pattern.compile("\\[:([a-zA-Z]{1,16}):]");

  /** POSIX's character classes, which hold only ASCII, as in the C locale. */
  private static final Map<String, Pattern> CLASSES =
      Stream.of(
              "Alnum Alpha Blank Cntrl Digit Graph Lower Print Punct Space Upper XDigit".split(" "))
          .collect(
              Collectors.toUnmodifiableMap(
                  name -> name.toLowerCase(Locale.ROOT),
                  name -> Pattern.compile("\\p{" + name + "}")));

  /** Throws an IllegalArgumentException for a misspelt class, which would match nothing. */
  static Glob checked(String pattern) {
    Glob glob = new Glob(pattern);
    for (int at = 0; at < pattern.length(); at++) {
      if (pattern.charAt(at) == '\\') {
        at++;
      } else if (pattern.charAt(at) == '[') {
        int end = glob.endOfSet(at + 1);
        if (end < 0) {
          break;
        }
        List<String> known = CLASSES.keySet().stream().sorted().toList();
        CLASS
            .matcher(pattern)
            .region(at + 1, end)
            .results()
            .forEach(found -> Spelling.require("character class", found.group(1), known));
        at = end;
      }
    }
    return glob;
  }

  public boolean isLiteral() {
    return pattern.chars().noneMatch(c -> c == '*' || c == '?' || c == '[');
  }

  /** Only the last star is ever retried, so no pattern takes more than quadratic time. */
  public boolean matches(String text) {
    int at = 0;
    int afterStar = -1;
    int retryFrom = 0;
    for (int i = 0; i < text.length(); ) {
      if (at < pattern.length() && pattern.charAt(at) == '*') {
        afterStar = ++at;
        retryFrom = i;
        continue;
      }
      int next = at < pattern.length() ? matchOne(at, text.charAt(i)) : -1;
      if (next >= 0) {
        at = next;
        i++;
      } else if (afterStar >= 0) {
        at = afterStar;
        i = ++retryFrom;
      } else {
        return false;
      }
    }
    return pattern.substring(at).chars().allMatch(c -> c == '*');
  }

  /** Where the pattern goes on if its element at {@code at} matches, else -1. */
  private int matchOne(int at, char c) {
    char element = pattern.charAt(at);
    if (element == '\\' && at + 1 < pattern.length()) {
      return pattern.charAt(at + 1) == c ? at + 2 : -1;
    }
    if (element == '[') {
      boolean negated = pattern.startsWith("!", at + 1) || pattern.startsWith("^", at + 1);
      int first = at + (negated ? 2 : 1);
      int end = endOfSet(first);
      if (end > 0) {
        return inSet(first, end, c) != negated ? end + 1 : -1;
      }
    }
    return element == '?' || element == c ? at + 1 : -1;
  }

  /** Where a set's closing bracket is, or -1. A bracket that comes first is a member. */
  private int endOfSet(int first) {
    for (int i = first; i < pattern.length(); i = Math.max(i + 1, endOfClass(i))) {
      if (i > first && pattern.charAt(i) == ']') {
        return i;
      }
    }
    return -1;
  }

  /** The index after the {@code [:name:]} that starts here, or -1 if none does. */
  private int endOfClass(int at) {
    if (!pattern.startsWith("[:", at)) {
      return -1;
    }
    Matcher name = CLASS.matcher(pattern).region(at, pattern.length());
    return name.lookingAt() ? name.end() : -1;
  }

  private boolean inSet(int from, int end, char c) {
    for (int i = from; i < end; ) {
      int afterClass = endOfClass(i);
      if (afterClass > 0) {
        Pattern members = CLASSES.get(pattern.substring(i + 2, afterClass - 2));
        if (members != null && members.matcher(String.valueOf(c)).matches()) {
          return true;
        }
        i = afterClass;
        continue;
      }
      boolean range = i + 2 < end && pattern.charAt(i + 1) == '-';
      if (c >= pattern.charAt(i) && c <= pattern.charAt(range ? i + 2 : i)) {
        return true;
      }
      i += range ? 3 : 1;
    }
    return false;
  }
}
