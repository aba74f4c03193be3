package dev.tasklight.profile;

import dev.tasklight.profile.internal.record.RegionName;
import dev.tasklight.trace.TracedRegion;

/**
 * A name for a loop. Each iteration is a region that carries its number, so the trace shows how the
 * time of a step changes over the run.
 *
 * <pre>{@code
 * static final Loop STEPS = Loop.named("time step");
 *
 * for (int step = 0; step < steps; step++) {
 *   try (var span = STEPS.iteration(step)) {
 *     advance();
 *   }
 * }
 * }</pre>
 */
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
