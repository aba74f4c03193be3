package dev.tasklight.profile.internal.record;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Tells from a name, such as {@code dbPassword} or {@code API_KEY}, that its value is a secret. */
final class SecretNames {
  /** These count anywhere in a name. A bare "key" does not, since every task has one. */
  private static final Pattern TELLING_PARTS =
      Pattern.compile(
          "passw(or)?d|pass[-_. ]?phrase|secret|credential|token(?!i[sz])|authori[sz]ation|cookie"
              + "|(api|access|account|auth|encryption|licen[cs]e|private|signing|ssh)[-_. ]?key",
          Pattern.CASE_INSENSITIVE);

  /** These count only as whole words, so that "passes" and "author" do not. */
  private static final Pattern TELLING_WORD =
      Pattern.compile(
          "(admin|db|key|store|user)?pass|pwd?|auth|creds?|jwt|sig", Pattern.CASE_INSENSITIVE);

  private static final Pattern BETWEEN_WORDS = Pattern.compile("[^A-Za-z]+|(?<=[a-z])(?=[A-Z])");

  private static final int MOST_REMEMBERED = 4096;

  /** A region's values are named again each time that it is entered. */
  private static final Map<String, Boolean> VERDICTS = new ConcurrentHashMap<>();

  private SecretNames() {}

  static boolean matches(String name) {
    Boolean verdict = VERDICTS.get(name);
    if (verdict == null) {
      verdict =
          TELLING_PARTS.matcher(name).find()
              || BETWEEN_WORDS.splitAsStream(name).anyMatch(TELLING_WORD.asMatchPredicate());
      if (VERDICTS.size() < MOST_REMEMBERED) {
        VERDICTS.put(name, verdict);
      }
    }
    return verdict;
  }
}
