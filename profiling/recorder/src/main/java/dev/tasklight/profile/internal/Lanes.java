package dev.tasklight.profile.internal;

import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.internal.format.Tags;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A rank's lanes. A stream is ordered, so spans that overlap or come late take a further row. */
final class Lanes {
  private static final int MAX_ROWS = 64;

  private final Recorder recorder;
  private final Map<String, List<SharedStream>> rows = new HashMap<>();

  Lanes(Recorder recorder) {
    this.recorder = recorder;
  }

  synchronized void span(String lane, RegionName region, long beginNs, long endNs) {
    int id = recorder.names.region(region);
    if (id == Names.EXCLUDED || endNs < recorder.startNs) {
      return;
    }
    SharedStream row = rowFreeAt(lane, Math.max(beginNs, recorder.startNs));
    if (row == null) {
      recorder.warnOnce(
          "lane '"
              + lane
              + "' has more than "
              + MAX_ROWS
              + " spans that overlap or are out of order; some are left out");
    } else {
      row.span(Tags.REGION, id, beginNs, endNs, region.kind == TracedRegion.Kind.PHASE);
    }
  }

  private @Nullable SharedStream rowFreeAt(String lane, long timeNs) {
    List<SharedStream> all = rows.computeIfAbsent(lane, name -> new ArrayList<>());
    for (SharedStream row : all) {
      if (row.lastNs() <= timeNs) {
        return row;
      }
    }
    if (all.size() == MAX_ROWS) {
      return null;
    }
    String name = all.isEmpty() ? lane : lane + " (" + (all.size() + 1) + ")";
    all.add(recorder.sharedStream(ThreadRole.LANE, name));
    return all.get(all.size() - 1);
  }
}
