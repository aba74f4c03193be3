package dev.tasklight.comm.internal.failure;

import java.io.PrintWriter;
import java.io.StringWriter;

/** Turns a program's exception into text, even if its own methods throw. */
public final class Throwables {
  private Throwables() {}

  /** Returns {@code toString()}, or else the class's name and why there is no more. */
  public static String describe(Throwable thrown) {
    try {
      return String.valueOf(thrown.toString());
    } catch (Throwable unprintable) {
      return thrown.getClass().getName() + " (printing it threw " + nameOf(unprintable) + ")";
    }
  }

  /**
   * Returns what {@code printStackTrace} prints. If that fails, as it does for a very long chain of
   * causes, this returns the exception's own frames.
   */
  static String stackTrace(Throwable thrown) {
    try {
      StringWriter text = new StringWriter();
      thrown.printStackTrace(new PrintWriter(text));
      return text.toString().strip();
    } catch (Throwable unprintable) {
      return describe(thrown)
          + framesOf(thrown)
          + ("\n\t[printing the rest threw " + nameOf(unprintable) + "]");
    }
  }

  private static String framesOf(Throwable thrown) {
    try {
      StringBuilder frames = new StringBuilder();
      for (StackTraceElement frame : thrown.getStackTrace()) {
        frames.append("\n\tat ").append(frame);
      }
      return frames.toString();
    } catch (Throwable overridden) {
      return "";
    }
  }

  private static String nameOf(Throwable thrown) {
    return thrown.getClass().getName();
  }
}
