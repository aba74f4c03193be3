package dev.tasklight.internal.task;

import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.trace.Detail;

/** Times the runtime's own steps, for {@code trace(detail)}. */
public final class DetailTimer {
  static final long UNWANTED = Long.MIN_VALUE;

  private DetailTimer() {}

  public static long begin(Caller caller) {
    return caller.recorder.wantsDetail() ? System.nanoTime() : UNWANTED;
  }

  public static void end(
      Caller caller, Detail what, TemplateState template, long beginNs, long bytesOrCount) {
    if (beginNs != UNWANTED) {
      caller.recorder.detail(what, template.recorded.id(), beginNs, bytesOrCount);
    }
  }
}
