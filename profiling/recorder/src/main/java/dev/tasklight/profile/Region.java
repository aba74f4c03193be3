package dev.tasklight.profile;

import dev.tasklight.profile.internal.lifecycle.Sessions;
import dev.tasklight.profile.internal.record.RegionName;
import dev.tasklight.trace.TracedRegion;

/**
 * A name for a stretch of code. Each time that a thread enters it becomes a span in the trace,
 * inside the task or region that was open, and its time gets a line in the report. Entering
 * allocates nothing, and does nothing at all unless a profile is asked for.
 *
 * <pre>{@code
 * static final Region FACTOR = Region.named("dpotrf");
 *
 * try (var span = FACTOR.enter()) {
 *   factor(tile);
 * }
 * }</pre>
 */
public final class Region {
  /** By the class of a lambda, which is different at each call site. */
  private static final ClassValue<Region> METHODS =
      new ClassValue<>() {
        @Override
        protected Region computeValue(Class<?> site) {
          return new Region(RegionName.ofCaller());
        }
      };

  final RegionName name;
  private final Span span;

  private Region(RegionName name) {
    this.name = name;
    this.span = new Span(name);
  }

  public static Region named(String name) {
    return named(name, 0);
  }

  /** A region that {@code level=} leaves out if it is set below this level, which is 0 to 3. */
  public static Region named(String name, int level) {
    return new Region(RegionName.of(name, TracedRegion.Kind.REGION, level));
  }

  /** A major part of the program, which the analyses can take as a window. */
  public static Region phase(String name) {
    return new Region(RegionName.of(name, TracedRegion.Kind.PHASE, 0));
  }

  /**
   * Enters a region named after the calling method.
   *
   * @param site an empty lambda, {@code () -> {}}. It is never run: it tells one call site from
   *     another, so that the stack is walked only once.
   */
  public static Span enterMethod(Runnable site) {
    return Sessions.anyWantsEvents() ? METHODS.get(site.getClass()).enter() : Span.NOTHING;
  }

  /** Enters the region. Close the span on the same thread, after those entered inside it. */
  public Span enter() {
    return span.open(0);
  }

  public String name() {
    return name.name();
  }
}
