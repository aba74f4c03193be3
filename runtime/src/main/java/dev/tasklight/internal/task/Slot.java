package dev.tasklight.internal.task;

/**
 * What a send does to its input. A number from 0 up fills that slot of a gathering input, and the
 * negative constants stand for the other kinds of send.
 */
public final class Slot {
  public static final int VALUE = -1;
  public static final int SIGNAL = -2;
  public static final int EXPECT = -3;
  public static final int FINISH = -4;
  public static final int INVOKE = -5;
  public static final int PULLED = -6;

  private Slot() {}

  /** Checks a slot number that the program gave. */
  public static int numbered(int slot) {
    if (slot < 0) {
      throw new IllegalArgumentException("a slot cannot be negative: " + slot);
    }
    return slot;
  }

  /** Checks a count that the program gave. */
  public static Long count(long count) {
    if (count < 0) {
      throw new IllegalArgumentException("a fold cannot expect " + count + " values");
    }
    return count;
  }
}
