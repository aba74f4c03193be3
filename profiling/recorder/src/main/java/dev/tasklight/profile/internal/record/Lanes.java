package dev.tasklight.profile.internal.record;

import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.internal.format.Tags;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A rank's lanes. A stream is in time order, so spans that overlap take further rows. Those that
 * come too late for any row are written as they are, and the reader sorts them into rows.
 */
final class Lanes {
  /** Bounds the search for a free row. The reader makes any further rows that are needed. */
  private static final int MAX_ROWS = 64;

  private final Recorder recorder;
  private final Map<String, Rows> lanes = new HashMap<>();

  Lanes(Recorder recorder) {
    this.recorder = recorder;
  }

  synchronized void span(String lane, RegionName region, long beginNs, long endNs) {
    int id = recorder.ids.region(region);
    if (id == DefinitionIds.EXCLUDED) {
      return;
    }
    if (endNs < recorder.startNs) {
      recorder.warnOnce(
          "spans on lane '" + lane + "' that ended before recording began are left out");
    } else {
      boolean phase = region.kind == TracedRegion.Kind.PHASE;
      lanes
          .computeIfAbsent(lane, Rows::new)
          .add(id, Math.max(beginNs, recorder.startNs), endNs, phase);
    }
  }

  /** The streams of one lane. */
  private final class Rows {
    private final String lane;
    private final List<SharedStream> ordered = new ArrayList<>();
    private final SharedStream late;
    private long latestBeginNs = Long.MIN_VALUE;

    Rows(String lane) {
      this.lane = lane;
      late = recorder.sharedStream(ThreadRole.LANE, lane);
    }

    void add(int region, long beginNs, long endNs, boolean phase) {
      SharedStream row = rowFor(beginNs, endNs);
      if (row == null) {
        late.write(writer -> writer.lateSpan(System.nanoTime(), region, beginNs, endNs));
      } else {
        row.span(Tags.REGION, region, beginNs, endNs, phase);
        latestBeginNs = Math.max(latestBeginNs, beginNs);
      }
    }

    private @Nullable SharedStream rowFor(long beginNs, long endNs) {
      for (SharedStream row : ordered) {
        if (row.lastNs() <= beginNs) {
          return row;
        }
      }
      // A span that ended before the newest one began overlaps nothing recent. It was only reported
      // late, so no row is added for it.
      if (endNs <= latestBeginNs || ordered.size() == MAX_ROWS) {
        return null;
      }
      String name = ordered.isEmpty() ? lane : lane + " (" + (ordered.size() + 1) + ")";
      SharedStream row = recorder.sharedStream(ThreadRole.LANE, name);
      ordered.add(row);
      return row;
    }
  }
}
