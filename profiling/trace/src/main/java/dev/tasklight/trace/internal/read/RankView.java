package dev.tasklight.trace.internal.read;

import dev.tasklight.trace.Ending;
import dev.tasklight.trace.Note;
import dev.tasklight.trace.Signal;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.Window;
import dev.tasklight.trace.internal.clock.ClockMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * One rank as the public API shows it: its {@link RankData}, with all times mapped to the trace's
 * clock.
 */
final class RankView {
  private final RankData data;
  private final ClockMap clock;
  private final List<TracedThread> threads = new ArrayList<>();
  private long keptFromNs;
  private long keptToNs;

  RankView(RankData data, ClockMap clock, int firstThreadIndex) {
    this.data = data;
    this.clock = clock;
    keptFromNs = timeOf(data.startNs);
    keptToNs = timeOf(data.endNs());
    for (StreamData stream : data.streams.values()) {
      long endNs = timeOf(Math.max(stream.endNs, stream.lastEventNs()));
      long startNs = Math.min(timeOf(stream.startNs), endNs);
      int index = firstThreadIndex + threads.size();
      threads.add(
          new TracedThread(
              index, data.rank, stream.stream, stream.role, stream.name, startNs, endNs));
    }
    // A size limit drops whole chunks, which end at a different time on each thread. Only the
    // time in which every thread still has all of its events is kept.
    for (TracedRank.Gap gap : data.gaps) {
      if (gap.cause() == TracedRank.Gap.Cause.SIZE_LIMIT && gap.fromNs() == Long.MIN_VALUE) {
        keptFromNs = timeOf(gap.toNs()) + 1;
      } else if (gap.cause() == TracedRank.Gap.Cause.SIZE_LIMIT) {
        keptToNs = timeOf(gap.fromNs()) - 1;
      }
    }
  }

  int rank() {
    return data.rank;
  }

  List<TracedThread> threads() {
    return threads;
  }

  Stream<Note> notes() {
    return data.notes.stream().map(n -> new Note(n.rank(), timeOf(n.timeNs()), n.kind(), n.text()));
  }

  Stream<Signal> signals() {
    return data.signals.stream().map(s -> new Signal(s.rank(), timeOf(s.timeNs()), s.name()));
  }

  TracedRank describe(TracedRank.Clock alignment) {
    return new TracedRank(
        data.rank,
        data.closed ? TracedRank.State.COMPLETE : TracedRank.State.INCOMPLETE,
        data.workers,
        timeOf(data.startNs),
        timeOf(data.endNs()),
        data.events(),
        Collections.unmodifiableMap(data.setup),
        Collections.unmodifiableMap(data.metadata),
        alignment,
        List.copyOf(data.totals),
        data.gaps.stream().map(this::mapped).toList());
  }

  /** What must be read of each stream for a window. */
  List<StreamCursor.Plan> plans(Window window, Predicate<ChunkRef> wanted) {
    long fromNs = Math.max(window.fromNs(), keptFromNs);
    long toNs = Math.min(window.toNs(), keptToNs);
    List<StreamCursor.Plan> plans = new ArrayList<>();
    for (TracedThread thread : threads) {
      StreamData stream = data.stream(thread.stream());
      if (fromNs <= Math.min(toNs, thread.endNs()) && thread.startNs() <= toNs) {
        List<ChunkRef> chunks = stream.chunks.values().stream().filter(wanted).toList();
        boolean whole = data.closed && stream.missingChunks(false) == 0;
        Ending ending = whole ? Ending.CLIPPED : Ending.CUT_OFF;
        plans.add(
            new StreamCursor.Plan(
                thread,
                data.definitions,
                clock,
                within(chunks, fromNs, toNs),
                fromNs,
                toNs,
                ending));
      }
    }
    return plans;
  }

  /** Keeps at least one chunk, since a span may cover the window with no event inside it. */
  private List<ChunkRef> within(List<ChunkRef> chunks, long fromNs, long toNs) {
    int first = 0;
    while (first < chunks.size() - 1 && clock.map(chunks.get(first).lastNs) < fromNs) {
      first++;
    }
    int end = Math.min(first + 1, chunks.size());
    while (end < chunks.size() && clock.map(chunks.get(end).firstNs) <= toNs) {
      end++;
    }
    return chunks.subList(first, end);
  }

  private TracedRank.Gap mapped(TracedRank.Gap gap) {
    return new TracedRank.Gap(
        gap.cause(), timeOf(gap.fromNs()), timeOf(gap.toNs()), gap.droppedEvents());
  }

  private long timeOf(long rawNs) {
    return clock.map(Math.max(data.startNs, Math.min(rawNs, data.endNs())));
  }
}
