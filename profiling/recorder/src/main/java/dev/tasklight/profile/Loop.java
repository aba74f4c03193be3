package dev.tasklight.profile;

import dev.tasklight.profile.internal.record.RegionName;
import dev.tasklight.trace.TracedRegion;

/** A name for a loop whose iterations are timed: {@code try (var span = LOOP.iteration(i))}. */
public final class Loop {
  private final Span span;

  private Loop(String name) {
    span = new Span(RegionName.of(name, TracedRegion.Kind.LOOP, 0));
  }

  public static Loop named(String name) {
    return new Loop(name);
  }

  public Span iteration(long number) {
    return span.open(number);
  }
}
