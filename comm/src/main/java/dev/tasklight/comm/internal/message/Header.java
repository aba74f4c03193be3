package dev.tasklight.comm.internal.message;

import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.comm.internal.wire.WireWriter;
import dev.tasklight.trace.MessageKind;

/**
 * What precedes each message, and the three kinds of frame that carry messages.
 *
 * <pre>
 *  bit 7      6         5 .. 0
 * +----------+---------+------+----------+---------+-------+--------+
 * | recorded | counted | kind | sequence | channel | epoch | length |   varints after the first
 * +----------+---------+------+----------+---------+-------+--------+   byte
 *                                        \ work messages only /
 *
 * A message that has the next sequence number, and is otherwise like the one before it in its
 * batch, has a short header: the byte 0x3F, then the length.
 *
 * BATCH     header payload header payload ...
 * ANNOUNCE  header                            its payload follows in PIECE frames,
 * PIECE     part of a payload                 between which batches may pass
 * </pre>
 */
final class Header {
  static final int BATCH = 0;
  static final int ANNOUNCE = 1;
  static final int PIECE = 2;

  static final int MAX_BYTES = 64;

  /** A head and a body. */
  private static final long MAX_LENGTH = 2 * WireWriter.MAX_BYTES;

  private static final int RECORDED = 0x80;
  private static final int COUNTED = 0x40;
  private static final int KIND = 0x3F;
  private static final int LIKE_THE_LAST = 0x3F;

  /** The first byte of the last full header that was written. */
  private int written;

  MessageKind kind = MessageKind.VALUE;
  boolean recorded;

  /** Whether it was sent between the start and the end of the trace, pauses included. */
  boolean counted;

  long sequence;
  int channel;
  long epoch;
  long length;

  static int flags(boolean counted, boolean recorded) {
    return (recorded ? RECORDED : 0) | (counted ? COUNTED : 0);
  }

  /** Writes a message's header. Any header already in {@code out} was written by this object. */
  void write(WireWriter out, Message message, long bytes, long newSequence, int flags) {
    int first = flags | message.kind.code();
    Channel work = message.channel;
    int newChannel = work == null ? 0 : work.id;
    long newEpoch = work == null ? 0 : work.epoch;
    if (out.size() > 0
        && first == written
        && newSequence == sequence + 1
        && newChannel == channel
        && newEpoch == epoch) {
      out.writeByte((byte) LIKE_THE_LAST);
    } else {
      written = first;
      channel = newChannel;
      epoch = newEpoch;
      out.writeByte((byte) first);
      out.writeVarint(newSequence);
      if (work != null) {
        out.writeVarint(newChannel);
        out.writeVarint(newEpoch);
      }
    }
    sequence = newSequence;
    out.writeVarint(bytes);
  }

  /**
   * Reads a header.
   *
   * @param follows whether this object holds the header of the message before it in its frame
   */
  void read(WireReader in, boolean follows) {
    int first = in.readByte();
    if (first == LIKE_THE_LAST && follows) {
      sequence++;
    } else {
      kind = MessageKind.ofCode(first & KIND);
      recorded = (first & RECORDED) != 0;
      counted = (first & COUNTED) != 0;
      sequence = in.readVarint();
      if (kind.isWork()) {
        channel = (int) in.readVarint();
        epoch = in.readVarint();
      }
    }
    length = in.readVarint();
    if ((kind.isWork() && channel < 0) || length < 0 || length > MAX_LENGTH) {
      throw new IllegalStateException("a message has a malformed header");
    }
  }
}
