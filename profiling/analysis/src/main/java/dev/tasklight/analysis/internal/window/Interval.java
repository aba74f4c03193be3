package dev.tasklight.analysis.internal.window;

/** The numbers from {@code first} to {@code last}, both included. */
public record Interval(long first, long last) {
  public Interval intersect(Interval other) {
    return new Interval(Math.max(first, other.first), Math.min(last, other.last));
  }

  Interval hull(Interval other) {
    return new Interval(Math.min(first, other.first), Math.max(last, other.last));
  }

  boolean contains(long value) {
    return first <= value && value <= last;
  }
}
