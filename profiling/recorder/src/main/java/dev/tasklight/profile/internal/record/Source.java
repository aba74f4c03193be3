package dev.tasklight.profile.internal.record;

import dev.tasklight.trace.internal.format.SourceBits;

/** Where an input came from, packed in a long. {@link SourceBits} has the layout. */
public final class Source {
  public static final long NONE = 0;

  private Source() {}

  public static boolean isRecorded(long source) {
    return SourceBits.isRecorded(source);
  }
}
