package dev.tasklight.profile;

import dev.tasklight.profile.internal.lifecycle.Sessions;
import dev.tasklight.profile.internal.record.RegionName;
import org.jspecify.annotations.Nullable;

/**
 * One visit to a {@link Region}, or one iteration of a {@link Loop}. Closing it ends the visit.
 * Values attached to it tell this visit from others in the trace.
 *
 * <pre>{@code
 * try (var span = SOLVE.enter()) {
 *   span.value("rows", matrix.rows());
 *   solve(matrix);
 * }
 * }</pre>
 *
 * <p>The object is reused, so do not keep it. Close it on the thread and in the task that opened
 * it.
 */
public final class Span implements AutoCloseable {
  static final Span NOTHING = new Span(null);

  private final @Nullable RegionName region;

  Span(@Nullable RegionName region) {
    this.region = region;
  }

  /** Attaches a value, if this is the innermost open region. */
  public void value(String name, long value) {
    if (region != null) {
      Sessions.currentThread().value(region, name, value);
    }
  }

  public void value(String name, double value) {
    if (region != null) {
      Sessions.currentThread().value(region, name, value);
    }
  }

  /** Attaches text, of which the first 1,024 bytes are kept. */
  public void value(String name, String value) {
    if (region != null) {
      Sessions.currentThread().value(region, name, value);
    }
  }

  /** Ends the visit. If another span inside it is still open, both end here, with one warning. */
  @Override
  public void close() {
    if (region != null) {
      Sessions.currentThread().exit(region);
    }
  }

  Span open(long iteration) {
    if (!Sessions.anyWantsEvents() || region == null) {
      return NOTHING;
    }
    Sessions.currentThread().enter(region, iteration);
    return this;
  }
}
