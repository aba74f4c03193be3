package dev.tasklight.workloads.internal.harness;

/** An option or an input file is wrong. The message is all that the user needs to see. */
public final class BadInputException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int LONGEST_QUOTE = 100;

  public BadInputException(String message) {
    super(message);
  }

  /** Quotes a user's text so that it stays short and on one line. */
  public static String quote(String text) {
    String head = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
    return "'" + printable(head) + "'";
  }

  public static String printable(String text) {
    return text.replaceAll("\\p{Cc}", "?");
  }
}
