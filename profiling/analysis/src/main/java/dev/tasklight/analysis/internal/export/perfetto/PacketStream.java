package dev.tasklight.analysis.internal.export.perfetto;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.DeflaterOutputStream;

/** One sequence of packets, with its interned names, written in compressed batches. */
final class PacketStream {
  // Field numbers, as MESSAGE_FIELD, from Perfetto's protos.
  private static final int TRACE_PACKET = 1;
  private static final int PACKET_SEQUENCE_ID = 10;
  private static final int PACKET_INTERNED_DATA = 12;
  private static final int PACKET_SEQUENCE_FLAGS = 13;
  private static final int PACKET_COMPRESSED_PACKETS = 50;
  private static final int ENTRY_ID = 1;
  private static final int ENTRY_NAME = 2;

  private static final int INCREMENTAL_STATE_CLEARED = 1;
  private static final int NEEDS_INCREMENTAL_STATE = 2;

  /** Perfetto keeps its own compressed packets under 512 KiB. */
  private static final int BATCH_BYTES = 256 << 10;

  /** The tables of {@code InternedData}. */
  enum Table {
    CATEGORIES(1),
    EVENT_NAMES(2),
    ANNOTATION_NAMES(3);

    private final int field;

    Table(int field) {
      this.field = field;
    }
  }

  private record Name(Table table, String text) {}

  private final OutputStream out;
  private final ByteArrayOutputStream batch = new ByteArrayOutputStream();
  private final Map<Name, Integer> ids = new HashMap<>();
  private Proto newNames = new Proto();
  private int flags = INCREMENTAL_STATE_CLEARED;

  PacketStream(OutputStream out) {
    this.out = out;
  }

  /** The id of a name. A new one is defined in the next packet. */
  int intern(Table table, String text) {
    int fresh = ids.size() + 1;
    int id = ids.computeIfAbsent(new Name(table, text), name -> fresh);
    if (id == fresh) {
      newNames.message(table.field, new Proto().integer(ENTRY_ID, id).text(ENTRY_NAME, text));
    }
    return id;
  }

  void write(Proto packet) throws IOException {
    if (!newNames.isEmpty()) {
      packet.message(PACKET_INTERNED_DATA, newNames);
      newNames = new Proto();
    }
    packet.integer(PACKET_SEQUENCE_ID, 1).integer(PACKET_SEQUENCE_FLAGS, flags);
    flags = NEEDS_INCREMENTAL_STATE;
    new Proto().message(TRACE_PACKET, packet).writeTo(batch);
    if (batch.size() >= BATCH_BYTES) {
      flush();
    }
  }

  void flush() throws IOException {
    if (batch.size() > 0) {
      ByteArrayOutputStream compressed = new ByteArrayOutputStream();
      try (OutputStream deflating = new DeflaterOutputStream(compressed)) {
        batch.writeTo(deflating);
      }
      batch.reset();
      Proto packet = new Proto().bytes(PACKET_COMPRESSED_PACKETS, compressed.toByteArray());
      new Proto().message(TRACE_PACKET, packet).writeTo(out);
    }
  }
}
