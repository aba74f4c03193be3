package dev.tasklight.fuzz;

import dev.tasklight.trace.internal.format.BlockType;
import dev.tasklight.trace.internal.format.Blocks;
import dev.tasklight.trace.internal.format.Chunks;
import dev.tasklight.trace.internal.format.FieldWriter;
import dev.tasklight.trace.internal.format.Tags;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A block of a trace without its length and checksums, so that a mutation gets past them. As bytes,
 * it is its type, its rank, its payload and a separator.
 */
record LooseBlock(BlockType type, int rank, byte[] payload) {
  private static final String SEPARATOR = "\u00a5\u00c3";
  private static final long RUN = 1;

  static List<LooseBlock> parse(byte[] input, int from) {
    List<LooseBlock> blocks = new ArrayList<>();
    String text = new String(input, from, input.length - from, StandardCharsets.ISO_8859_1);
    for (String part : text.split(SEPARATOR)) {
      // A spool would send the reader to a directory of the fuzzer's choosing.
      if (part.length() >= 2 && !part.contains("spool")) {
        byte[] payload = part.substring(2).getBytes(StandardCharsets.ISO_8859_1);
        blocks.add(
            new LooseBlock(BlockType.ofCode(part.charAt(0)), (byte) part.charAt(1), payload));
      }
    }
    return blocks;
  }

  /** Appends the blocks of a sound file. */
  static void loosen(byte[] file, ByteArrayOutputStream out) {
    ByteBuffer in = Blocks.wrap(file);
    for (int at = Blocks.FILE_HEADER_BYTES; at < file.length; ) {
      int length = in.getInt(at + Blocks.LENGTH);
      // The schema of this version is a third of a small trace, and is not read.
      if (in.getInt(at + Blocks.TYPE) != BlockType.SCHEMA.code() || length < Tags.SCHEMA.length()) {
        out.write(in.getInt(at + Blocks.TYPE));
        out.write(in.getInt(at + Blocks.RANK));
        out.write(file, at + Blocks.HEADER_BYTES, length);
        out.writeBytes(SEPARATOR.getBytes(StandardCharsets.ISO_8859_1));
      }
      at += Blocks.HEADER_BYTES + length;
    }
  }

  static byte[] file(List<LooseBlock> blocks) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(Blocks.fileHeader(Blocks.VERSION));
    for (LooseBlock block : blocks) {
      byte[] payload =
          block.type == BlockType.INDEX ? sealEntries(block.payload.clone()) : block.payload;
      out.writeBytes(Blocks.block(block.type, RUN, block.rank, payload));
    }
    return out.toByteArray();
  }

  /** A ring with one of these chunks in each slot. */
  static byte[] ring(int rank, List<LooseBlock> chunks) {
    byte[] slotBytes = new FieldWriter().unsigned(Chunks.MIN_BYTES).toArray();
    ByteBuffer ring =
        ByteBuffer.allocate(Chunks.RING_HEADER_BYTES + chunks.size() * Chunks.MIN_BYTES);
    ring.put(file(List.of(new LooseBlock(BlockType.RING, rank, slotBytes))));
    for (int slot = 0; slot < chunks.size(); slot++) {
      ring.put(Chunks.RING_HEADER_BYTES + slot * Chunks.MIN_BYTES, chunks.get(slot).payload);
    }
    return ring.array();
  }

  private static byte[] sealEntries(byte[] index) {
    for (int at = 0; at + Blocks.HEAD_BYTES <= index.length; at += Blocks.HEAD_BYTES) {
      int length = Blocks.wrap(index).getChar(at + Blocks.LENGTH);
      byte[] block = Arrays.copyOfRange(index, at, at + Blocks.HEAD_BYTES + length);
      Blocks.seal(block, BlockType.CHUNK, RUN, Blocks.wrap(block).getInt(Blocks.RANK), length);
      System.arraycopy(block, 0, index, at, Blocks.HEAD_BYTES);
    }
    return index;
  }
}
