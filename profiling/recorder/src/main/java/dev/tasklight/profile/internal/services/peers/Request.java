package dev.tasklight.profile.internal.services.peers;

import dev.tasklight.trace.MessageKind;

/** What one rank's profiler can ask of another's. */
public enum Request {
  FIND_COUNTERS(MessageKind.COUNTERS),
  READ_COUNTERS(MessageKind.COUNTERS),
  REINIT_COUNTERS(MessageKind.COUNTERS),
  REINIT_ACTIVE(MessageKind.COUNTERS),
  PROFILE(MessageKind.COUNTERS),
  USED_FILTERS(MessageKind.STEERING),
  ON(MessageKind.STEERING),
  OFF(MessageKind.STEERING),
  STATUS(MessageKind.STEERING),
  LIST_FILES(MessageKind.TRACE_GATHER),
  READ_FILE(MessageKind.TRACE_GATHER),
  REMOVE_FILES(MessageKind.TRACE_GATHER);

  final MessageKind kind;

  Request(MessageKind kind) {
    this.kind = kind;
  }
}
