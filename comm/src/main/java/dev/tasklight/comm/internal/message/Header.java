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

  MessageKind kind = MessageKind.VALUE;
  boolean recorded;

  /** Whether it was sent between the start and the end of the trace, pauses included. */
  boolean counted;

  long sequence;
  int channel;
  long epoch;
  long length;

  static void write(
      WireWriter out, Message message, long sequence, boolean counted, boolean recorded) {
    int flags = (recorded ? RECORDED : 0) | (counted ? COUNTED : 0);
    out.writeByte((byte) (flags | message.kind.code()));
    out.writeVarint(sequence);
    Channel channel = message.channel;
    if (channel != null) {
      out.writeVarint(channel.id);
      out.writeVarint(channel.epoch);
    }
    out.writeVarint(message.size());
  }

  void read(WireReader in) {
    int first = in.readByte();
    kind = MessageKind.ofCode(first & KIND);
    recorded = (first & RECORDED) != 0;
    counted = (first & COUNTED) != 0;
    sequence = in.readVarint();
    if (kind.isWork()) {
      channel = (int) in.readVarint();
      epoch = in.readVarint();
    }
    length = in.readVarint();
    if ((kind.isWork() && channel < 0) || length < 0 || length > MAX_LENGTH) {
      throw new IllegalStateException("a message has a malformed header");
    }
  }
}
