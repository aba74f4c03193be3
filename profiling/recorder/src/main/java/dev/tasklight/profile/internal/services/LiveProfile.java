package dev.tasklight.profile.internal.services;

import dev.tasklight.trace.Ending;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.internal.format.BlockType;
import dev.tasklight.trace.internal.format.Blocks;
import dev.tasklight.trace.internal.format.ChunkDecoder;
import dev.tasklight.trace.internal.format.Chunks;
import dev.tasklight.trace.internal.format.Definitions;
import dev.tasklight.trace.internal.format.FieldReader;
import dev.tasklight.trace.internal.format.FieldWriter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Adds up a rank's tasks and regions from its blocks. Its memory grows with the paths and the live
 * threads.
 */
public final class LiveProfile {
  private final Definitions definitions = Definitions.ofTemplatesAndRegions();
  private final ProfileTree root = new ProfileTree();
  private final Map<Integer, Walker> walkers = new HashMap<>();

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

  /** A copy of the tree, in which spans that are still open count until now. */
  public synchronized ProfileTree snapshot() {
    long nowNs = System.nanoTime();
    walkers.values().forEach(walker -> walker.chargeOpenSpans(nowNs, 1));
    byte[] bytes = root.writeTo(new FieldWriter()).toArray();
    walkers.values().forEach(walker -> walker.chargeOpenSpans(nowNs, -1));
    return ProfileTree.readFrom(new FieldReader(bytes, 0, bytes.length));
  }

  /** Follows one stream through the tree. */
  private final class Walker implements TraceVisitor {
    final ChunkDecoder decoder;
    private final List<ProfileTree> path = new ArrayList<>(2);
    private long[] beginsNs = new long[2];

    Walker(int stream) {
      decoder =
          new ChunkDecoder(
              new TracedThread(stream, 0, stream, ThreadRole.USER, "", 0, 0), definitions);
    }

    @Override
    public void taskBegin(TracedThread thread, long timeNs, TracedTask task) {
      enter(task.template().name(), timeNs);
    }

    @Override
    public void taskEnd(TracedThread thread, long timeNs, TracedTask task, Ending ending) {
      leave(timeNs);
    }

    @Override
    public void regionBegin(TracedThread thread, long timeNs, TracedRegion region, long iteration) {
      enter(region.name(), timeNs);
    }

    @Override
    public void regionEnd(
        TracedThread thread, long timeNs, TracedRegion region, long iteration, Ending ending) {
      leave(timeNs);
    }

    void chargeOpenSpans(long nowNs, int sign) {
      for (int level = 0; level < path.size(); level++) {
        path.get(level).inclusiveNs += sign * (nowNs - beginsNs[level]);
      }
    }

    private void enter(String name, long timeNs) {
      ProfileTree node = (path.isEmpty() ? root : path.get(path.size() - 1)).child(name);
      node.calls++;
      node.firstVisitNs = Math.min(node.firstVisitNs, timeNs);
      if (path.size() == beginsNs.length) {
        beginsNs = Arrays.copyOf(beginsNs, 2 * path.size());
      }
      beginsNs[path.size()] = timeNs;
      path.add(node);
    }

    private void leave(long timeNs) {
      path.remove(path.size() - 1).inclusiveNs += timeNs - beginsNs[path.size()];
    }
  }
}
