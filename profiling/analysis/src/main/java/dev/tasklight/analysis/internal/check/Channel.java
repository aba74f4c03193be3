package dev.tasklight.analysis.internal.check;

import dev.tasklight.trace.MessageKind;

/** The messages of one kind from one rank to another. */
record Channel(int from, int to, MessageKind kind) {
  private static final int RANK_MASK = (1 << 24) - 1;

  long packed() {
    return (long) kind.code() << 48 | (long) from << 24 | to;
  }

  static Channel unpack(long packed) {
    return new Channel(
        (int) (packed >>> 24) & RANK_MASK,
        (int) packed & RANK_MASK,
        MessageKind.ofCode((int) (packed >>> 48)));
  }
}
