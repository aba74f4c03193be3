package dev.tasklight.profile.internal.services;

import dev.tasklight.trace.Ending;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.internal.format.BlockType;
import dev.tasklight.trace.internal.format.Blocks;
import dev.tasklight.trace.internal.format.Catalog;
import dev.tasklight.trace.internal.format.ChunkDecoder;
import dev.tasklight.trace.internal.format.Chunks;
import dev.tasklight.trace.internal.format.Definitions;
import dev.tasklight.trace.internal.format.FieldReader;
import dev.tasklight.trace.internal.format.FieldWriter;
import dev.tasklight.trace.internal.support.CallTree;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Adds up a rank's tasks and regions from its blocks. Its memory grows with the paths and the live
 * threads.
 */
public final class LiveProfile {
  private final Definitions definitions = new Definitions(new Catalog(), false);
  private final CallTree<String> tree = new CallTree<>();
  private final Map<Integer, Walker> walkers = new HashMap<>();

  // Both by the index of a node.
  private final Map<Integer, Map<String, BigInteger>> counters = new HashMap<>();
  private final BitSet templates = new BitSet();

  /** Takes any block. An open chunk may come again, longer. */
  public synchronized void accept(byte[] block, int size) {
    ByteBuffer bytes = Blocks.wrap(block);
    BlockType type = BlockType.ofCode(bytes.getInt(Blocks.TYPE));
    FieldReader in = new FieldReader(block, Blocks.HEADER_BYTES, size);
    if (type == BlockType.CHUNK) {
      Walker walker =
          walkers.computeIfAbsent(bytes.getInt(Blocks.HEADER_BYTES + Chunks.STREAM), Walker::new);
      walker.decoder.visit(block, size, walker);
    } else if (type == BlockType.THREAD_END) {
      Walker walker = walkers.remove(in.id());
      if (walker != null) {
        walker.decoder.endAll(walker, in.signed(), Ending.CLIPPED);
      }
    } else {
      definitions.accept(type, in);
    }
  }

  /** Writes the tree for {@link ProfileReport}. Spans that are still open count until now. */
  synchronized void writeTo(FieldWriter out) {
    long nowNs = System.nanoTime();
    walkers.values().forEach(walker -> walker.cursor.chargeOpenSpans(nowNs));
    for (CallTree<String>.Node node : tree.depthFirst()) {
      out.unsigned(node.depth())
          .text(node.name())
          .unsigned(node.calls())
          .unsigned(node.inclusiveNs());
      Map<String, BigInteger> added = counters.getOrDefault(node.index(), Map.of());
      out.unsigned(added.size());
      added.forEach((name, amount) -> out.text(name).text(amount.toString()));
    }
  }

  /** Follows one stream through the tree. */
  private final class Walker implements TraceVisitor {
    final ChunkDecoder decoder;
    final CallTree<String>.Cursor cursor = tree.cursor(0);

    Walker(int stream) {
      decoder =
          new ChunkDecoder(
              new TracedThread(stream, 0, stream, ThreadRole.USER, "", 0, 0), definitions);
    }

    @Override
    public void taskBegin(TracedThread thread, long timeNs, TracedTask task) {
      cursor.enter(task.template().name(), timeNs);
      templates.set(Objects.requireNonNull(cursor.current()).index());
    }

    /** What a region added also counts for the regions round it. */
    @Override
    public void measurement(TracedThread thread, long timeNs, Measurement measurement) {
      if (measurement instanceof Measurement.RegionCounter added) {
        for (var node = cursor.current();
            node != null && !templates.get(node.index());
            node = node.parent()) {
          counters
              .computeIfAbsent(node.index(), unused -> new HashMap<>())
              .merge(added.counter().name(), BigInteger.valueOf(added.amount()), BigInteger::add);
        }
      }
    }

    @Override
    public void taskEnd(TracedThread thread, long timeNs, TracedTask task, Ending ending) {
      cursor.leave(timeNs);
    }

    @Override
    public void regionBegin(TracedThread thread, long timeNs, TracedRegion region, long iteration) {
      cursor.enter(region.name(), timeNs);
    }

    @Override
    public void regionEnd(
        TracedThread thread, long timeNs, TracedRegion region, long iteration, Ending ending) {
      cursor.leave(timeNs);
    }
  }
}
