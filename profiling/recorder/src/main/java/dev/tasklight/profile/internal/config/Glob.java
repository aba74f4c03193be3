package dev.tasklight.profile.internal.config;

/** A pattern with {@code *}, {@code ?}, {@code [a-z]} and {@code [!a-z]}; a backslash escapes. */
public record Glob(String pattern) {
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
      int end = pattern.indexOf(']', first + 1);
      if (end > 0) {
        return inSet(first, end, c) != negated ? end + 1 : -1;
      }
    }
    return element == '?' || element == c ? at + 1 : -1;
  }

  private boolean inSet(int from, int end, char c) {
    for (int i = from; i < end; ) {
      boolean range = i + 2 < end && pattern.charAt(i + 1) == '-';
      if (c >= pattern.charAt(i) && c <= pattern.charAt(range ? i + 2 : i)) {
        return true;
      }
      i += range ? 3 : 1;
    }
    return false;
  }
}
