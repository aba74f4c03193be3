package dev.tasklight.comm.internal.failure;

import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.comm.internal.wire.WireWriter;
import org.jspecify.annotations.Nullable;

/**
 * Why a run, or the whole job, cannot go on.
 *
 * @param channel the channel of the run that failed, or {@link #JOB}
 * @param rank where it was found
 * @param stackTrace the stack trace of the cause, or empty
 * @param cause present only on that rank
 */
public record Failure(
    int channel, int rank, String message, String stackTrace, @Nullable Throwable cause) {
  public static final int JOB = -1;

  /** Keeps a failure a small message, since later messages may overtake a large one. */
  private static final int MAX_TEXT_CHARS = 6_000;

  public static Failure of(int channel, int rank, String message, @Nullable Throwable cause) {
    String stackTrace = cause == null ? "" : Throwables.stackTrace(cause);
    return new Failure(channel, rank, cut(message), cut(stackTrace), cause);
  }

  static Failure read(WireReader in) {
    return new Failure(in.readInt(), in.readInt(), in.readString(), in.readString(), null);
  }

  void write(WireWriter out) {
    out.writeInt(channel);
    out.writeInt(rank);
    out.writeString(message);
    out.writeString(stackTrace);
  }

  public String fullText() {
    return stackTrace.isEmpty() ? message : message + "\n" + stackTrace;
  }

  /** Keeps both ends, since a stack trace has its root cause last. */
  private static String cut(String text) {
    int half = MAX_TEXT_CHARS / 2;
    return text.length() <= MAX_TEXT_CHARS
        ? text
        : text.substring(0, half) + "\n\t[...]\n" + text.substring(text.length() - half);
  }
}
