package dev.tasklight.profile.internal.config;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Says what a mistyped word was probably meant to be. */
public final class Spelling {
  private static final int MAX_COMPARED_CHARS = 200;

  private Spelling() {}

  public static String require(String what, String word, List<String> valid) {
    if (!valid.contains(word)) {
      throw new IllegalArgumentException(unknown(what, word, valid));
    }
    return word;
  }

  public static String unknown(String what, String word, Collection<String> valid) {
    return "unknown "
        + what
        + " '"
        + start(word)
        + "'; did you mean '"
        + nearest(word, valid)
        + "'?";
  }

  public static String nearest(String word, Collection<String> valid) {
    String typed = start(word).toLowerCase(Locale.ROOT);
    return Collections.min(
        valid, Comparator.comparingInt(one -> distance(typed, one.toLowerCase(Locale.ROOT))));
  }

  private static String start(String word) {
    return word.substring(0, Math.min(word.length(), MAX_COMPARED_CHARS));
  }

  /** Insertions and deletions only, so that a word's beginning is near the word. */
  private static int distance(String one, String other) {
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
    return one.length() + other.length() - 2 * common[other.length()];
  }
}
