package dev.tasklight.profile.internal.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Says what a mistyped word was probably meant to be. */
public final class Spelling {
  private static final int MAX_SHOWN_CHARS = 200;

  /** The share of two words' letters that they must have in common, in order, to be alike. */
  private static final double LEAST_LIKENESS = 0.6;

  private Spelling() {}

  public static String require(String what, String word, List<String> valid) {
    if (!valid.contains(word)) {
      throw new IllegalArgumentException(unknown(what, word, valid));
    }
    return word;
  }

  public static String unknown(String what, String word, Collection<String> valid) {
    String hint =
        nearest(word, valid)
            .map(near -> "did you mean " + quote(near) + "?")
            .orElse("expected one of " + String.join(", ", valid));
    return "unknown " + what + " " + quote(word) + "; " + hint;
  }

  /** The valid word that is most like this one, if any is like it at all. */
  public static Optional<String> nearest(String word, Collection<String> valid) {
    return valid.stream()
        .max(Comparator.comparingDouble(one -> likeness(word, one)))
        .filter(one -> likeness(word, one) >= LEAST_LIKENESS);
  }

  /** Quotes a user's text so that it stays short and on one line. */
  public static String quote(String text) {
    return "'" + Output.printable(start(text)) + (text.length() > MAX_SHOWN_CHARS ? "...'" : "'");
  }

  private static String start(String word) {
    return word.substring(0, Math.min(word.length(), MAX_SHOWN_CHARS));
  }

  /**
   * From 0 to 1, by the longest common subsequence, so that a word's beginning is like the word.
   */
  private static double likeness(String typed, String valid) {
    String one = start(typed).toLowerCase(Locale.ROOT);
    String other = start(valid).toLowerCase(Locale.ROOT);
    int[] common = new int[other.length() + 1];
    for (int i = 0; i < one.length(); i++) {
      int diagonal = 0;
      for (int j = 1; j < common.length; j++) {
        int above = common[j];
        boolean same = one.charAt(i) == other.charAt(j - 1);
        common[j] = same ? diagonal + 1 : Math.max(above, common[j - 1]);
        diagonal = above;
      }
    }
    return 2.0 * common[other.length()] / (one.length() + other.length());
  }
}
