package dev.tasklight.analysis.internal.render;

import dev.tasklight.analysis.internal.replay.WhatIf;
import dev.tasklight.trace.internal.support.TextTable;
import dev.tasklight.trace.internal.support.Units;
import java.util.StringJoiner;

/** A {@link WhatIf.Prediction} for a terminal. */
public final class PredictionText {
  private PredictionText() {}

  public static String render(WhatIf.Prediction prediction) {
    long measuredNs = prediction.measuredNs();
    long predictedNs = prediction.predictedNs();
    long replayedNs = prediction.replayedNs();
    String unchanged = "with nothing changed: a check of consistency";
    TextTable table = new TextTable("<", "", "", "<").row("measured", Units.time(measuredNs));
    table.row("replayed", Units.time(replayedNs), Units.change(measuredNs, replayedNs), unchanged);
    if (!prediction.changes().equals(WhatIf.NO_CHANGE)) {
      String gain = "a speed-up of " + Units.digits((double) measuredNs / Math.max(1, predictedNs));
      table.row("predicted", Units.time(predictedNs), Units.change(measuredNs, predictedNs), gain);
    }
    Text text = new Text().heading(describe(prediction.changes())).table(table);
    prediction.limits().forEach(text::line);
    if (!prediction.complete()) {
      text.line(
          "Part of the graph is not in this trace or window, so the replay lacks some dependencies.");
    }
    return text.toString();
  }

  private static String describe(WhatIf changes) {
    StringJoiner all = new StringJoiner(", ", "With ", "").setEmptyValue("With nothing changed");
    if (changes.workers() != null) {
      all.add(Units.count(changes.workers(), "worker") + " on each rank");
    }
    if (changes.cores() != null) {
      all.add(Units.count(changes.cores(), "core") + " for each rank");
    }
    changes
        .speedups()
        .forEach((name, factor) -> all.add(name + " " + Units.digits(factor) + " times as fast"));
    if (changes.latencyNs() != null) {
      all.add("a latency of " + Units.time(changes.latencyNs()));
    }
    if (changes.bytesPerSecond() != null) {
      all.add("links of " + Units.bytes(Math.round(changes.bytesPerSecond())) + "/s");
    }
    if (changes.longestPathFirst()) {
      all.add("the longest path first");
    }
    if (changes.balanced()) {
      all.add("ranks that share their work evenly");
    }
    return all.toString();
  }
}
