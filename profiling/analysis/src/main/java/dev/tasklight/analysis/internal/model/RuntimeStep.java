package dev.tasklight.analysis.internal.model;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The calls of one callback, or one kind of the runtime's own work on values.
 *
 * @param kind such as {@code fold}, {@code keymap}, {@code copy} or {@code encode}
 * @param template the receiver, whose callback or input it is
 */
public record RuntimeStep(
    String kind,
    @Nullable String template,
    @Nullable String input,
    long count,
    long totalNs,
    long bytes) {
  /** Such as {@code total.terms}. */
  public String subject() {
    return Objects.toString(template, "") + (input == null ? "" : "." + input);
  }
}
