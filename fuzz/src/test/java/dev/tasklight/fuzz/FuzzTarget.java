package dev.tasklight.fuzz;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;

/** One parser, with the properties that must hold whatever it is given. */
public interface FuzzTarget {
  /** Inputs that it accepts, for mutations to start from. */
  List<byte[]> seeds() throws IOException;

  /**
   * Returns false if the parser refused the input as documented. Whatever it throws is a defect.
   */
  boolean accepts(byte[] input) throws IOException;

  static List<byte[]> utf8(String... texts) {
    return Stream.of(texts).map(text -> text.getBytes(StandardCharsets.UTF_8)).toList();
  }

  /** Checks that a refusal is one short line that is safe on a terminal, and returns false. */
  static boolean refusal(Exception refusal) {
    String message = refusal.getMessage();
    if (message.isBlank()
        || message.length() > 1500
        || message.chars().anyMatch(Character::isISOControl)) {
      throw new AssertionError("a refusal is not one short, printable line", refusal);
    }
    return false;
  }

  /** Cheaper than an AssertJ assertion, which matters a million times over. */
  static void check(boolean holds, String property) {
    if (!holds) {
      throw new AssertionError("it does not hold that " + property);
    }
  }
}
