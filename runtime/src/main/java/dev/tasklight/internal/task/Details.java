package dev.tasklight.internal.task;

import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.trace.Detail;

/** Times the runtime's own steps, for {@code trace(detail)}. */
final class Details {
  static final long UNWANTED = Long.MIN_VALUE;

  private Details() {}

  static long begin(Caller caller) {
    return caller.recorder.wantsDetail() ? System.nanoTime() : UNWANTED;
  }

  static void end(Caller caller, Detail what, Node node, long beginNs, long bytesOrCount) {
    if (beginNs != UNWANTED) {
      caller.recorder.detail(what, node.recorded.id(), beginNs, bytesOrCount);
    }
  }
}
