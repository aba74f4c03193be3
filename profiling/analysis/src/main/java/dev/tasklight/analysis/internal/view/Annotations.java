package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedCounter;
import dev.tasklight.trace.TracedThread;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The pass that collects marks and counter samples. */
final class Annotations implements TraceVisitor {
  private static final int MOST_MARKS = 5_000;
  private static final int MOST_SAMPLES = 300_000;

  record Mark(String name, int lane, long timeNs) {}

  private record Track(int rank, TracedCounter counter) {}

  private final Lanes lanes;
  private final List<Mark> marks = new ArrayList<>();
  private final Map<Track, Samples> tracks = new LinkedHashMap<>();
  private long markCount;
  private long samples;

  Annotations(Lanes lanes) {
    this.lanes = lanes;
  }

  List<Mark> marks() {
    return marks;
  }

  /** Of all marks, since only the first are kept. */
  long markCount() {
    return markCount;
  }

  List<Samples.Series> counters() {
    return tracks.entrySet().stream()
        .map(track -> track.getValue().series(track.getKey().rank(), track.getKey().counter()))
        .toList();
  }

  @Override
  public void mark(TracedThread thread, long timeNs, String name) {
    if (markCount++ < MOST_MARKS) {
      marks.add(new Mark(Wording.shortened(name, 200), lanes.of(thread), timeNs));
    }
  }

  @Override
  public void counterSample(TracedThread thread, long timeNs, TracedCounter counter, double value) {
    if (Double.isFinite(value)
        && tracks
            .computeIfAbsent(new Track(thread.rank(), counter), fresh -> new Samples())
            .add(timeNs, value)
        && ++samples > MOST_SAMPLES + 2L * tracks.size()) {
      long mean = samples / tracks.size();
      tracks.values().stream().filter(track -> track.size() >= mean).forEach(Samples::halve);
      samples = tracks.values().stream().mapToLong(Samples::size).sum();
    }
  }
}
