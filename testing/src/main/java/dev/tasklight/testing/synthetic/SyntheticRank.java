package dev.tasklight.testing.synthetic;

import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.internal.format.Blocks;
import dev.tasklight.trace.internal.format.DefinitionWriter;
import dev.tasklight.trace.internal.format.FileNames;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One rank of a made-up run. It keeps no file open, so that there can be thousands. */
public final class SyntheticRank {
  private static final int FLUSH_BYTES = 1 << 20;

  private record Link(int peer, MessageKind kind) {}

  final SyntheticTrace trace;
  final long run;
  final int rank;
  private final int ranks;
  private final int workers;
  private final Path file;
  private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
  private final DefinitionWriter definitions;
  private final List<SyntheticThread> threads = new ArrayList<>();
  private final Map<Link, long[]> totals = new LinkedHashMap<>();
  private final Map<Integer, Long> sequences = new HashMap<>();
  private @Nullable SyntheticThread measurements;
  private String clockId = "shared";
  private long startNs;
  private boolean started;
  private boolean ended;

  SyntheticRank(SyntheticTrace trace, Path directory, long run, int rank, int ranks, int workers) {
    this.trace = trace;
    this.run = run;
    this.rank = rank;
    this.ranks = ranks;
    this.workers = workers;
    this.file = directory.resolve(FileNames.rankFile(rank));
    this.definitions = new DefinitionWriter(run, rank, pending::writeBytes);
  }

  /** Gives the rank a clock of its own, on which it starts at {@code atNs}. Call this first. */
  public SyntheticRank ownClock(long atNs) {
    clockId = "clock " + rank;
    startNs = atNs;
    return this;
  }

  /** For setup, metadata, notes, probes, gaps and further message totals. */
  public DefinitionWriter definitions() {
    return definitions;
  }

  public SyntheticThread worker(int worker) {
    start();
    return threads.get(Objects.checkIndex(worker, workers));
  }

  /** Adds a thread. Pauses, collections and samples belong on a SYSTEM one. */
  public SyntheticThread thread(ThreadRole role, String name) {
    start();
    definitions.thread(threads.size(), role, name, startNs);
    SyntheticThread thread = new SyntheticThread(this, threads.size(), startNs);
    threads.add(thread);
    return thread;
  }

  /** The thread of the rank's sums and levels, which is added at the first call. */
  public SyntheticThread measurements() {
    if (measurements == null) {
      measurements = thread(ThreadRole.SYSTEM, "measurements");
    }
    return measurements;
  }

  public void close() {
    start();
    closeAt(threads.stream().mapToLong(t -> t.writer().lastNs()).max().orElse(startNs));
  }

  public void closeAt(long endNs) {
    if (!ended) {
      start();
      for (int stream = 0; stream < threads.size(); stream++) {
        definitions.threadEnd(stream, endNs, threads.get(stream).finish());
      }
      totals.forEach((link, n) -> definitions.total(link.peer(), link.kind(), n[0], n[1], n[2]));
      definitions.close(endNs);
      flush();
      ended = true;
    }
  }

  /** Leaves the rank as a kill at {@code timeNs} would. */
  public void dieAt(long timeNs) {
    start();
    threads.forEach(SyntheticThread::finish);
    definitions.alive(timeNs);
    flush();
    ended = true;
  }

  /** Counts a send, and returns its sequence number. */
  long countSend(int peer, MessageKind kind, long bytes) {
    long[] total = totals.computeIfAbsent(new Link(peer, kind), unused -> new long[3]);
    total[0]++;
    total[1] += bytes;
    return sequences.merge(peer, 1L, Long::sum) - 1;
  }

  void countReceive(int peer, MessageKind kind) {
    totals.computeIfAbsent(new Link(peer, kind), unused -> new long[3])[2]++;
  }

  void write(byte[] block, int size) {
    pending.write(block, 0, size);
    if (pending.size() > FLUSH_BYTES) {
      flush();
    }
  }

  private void start() {
    if (!started) {
      started = true;
      byte[] earlier = pending.toByteArray();
      pending.reset();
      pending.writeBytes(Blocks.fileHeader(Blocks.VERSION));
      definitions.rank(ranks, workers, clockId, startNs, 0);
      pending.writeBytes(earlier);
      for (int worker = 0; worker < workers; worker++) {
        thread(ThreadRole.WORKER, "worker " + worker);
      }
    }
  }

  private void flush() {
    try {
      Files.createDirectories(Objects.requireNonNull(file.toAbsolutePath().getParent()));
      Files.write(
          file, pending.toByteArray(), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      pending.reset();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
