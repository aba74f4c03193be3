package dev.tasklight.analysis.internal.window;

import dev.tasklight.trace.internal.support.UserText;
import java.util.Collection;
import java.util.stream.Collectors;

/** The user asked for something that cannot be, or that the trace does not have. */
public final class BadRequestException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public BadRequestException(String message) {
    super(message);
  }

  public static BadRequestException notATime(String text) {
    return new BadRequestException(
        "'" + text + "' is not a time: give a number and a unit, such as 90s, 1.5ms or 20us");
  }

  /** Says that there is no {@code what} of this name, and lists some that there are. */
  public static BadRequestException noSuch(String what, String name, Collection<String> known) {
    String some =
        known.stream().limit(8).map(UserText::printable).collect(Collectors.joining(", "));
    return new BadRequestException(
        String.format(
            "the trace has no %s '%s'; it has %s",
            what,
            UserText.printable(name),
            known.isEmpty() ? "none" : some + (known.size() > 8 ? ", ..." : "")));
  }
}
