package dev.tasklight.analysis.internal.window;

import dev.tasklight.analysis.internal.render.Text;
import java.util.Collection;
import java.util.stream.Collectors;

/** The user asked for something that cannot be, or that the trace does not have. */
public final class BadRequestException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public BadRequestException(String message) {
    super(message);
  }

  /** Says that there is no {@code what} of this name, and lists some that there are. */
  public static BadRequestException noSuch(String what, String name, Collection<String> known) {
    String some = known.stream().limit(8).map(Text::printable).collect(Collectors.joining(", "));
    return new BadRequestException(
        "the trace has no "
            + what
            + " '"
            + Text.printable(name)
            + "'; it has "
            + (known.isEmpty() ? "none" : some + (known.size() > 8 ? ", ..." : "")));
  }
}
