package dev.tasklight.analysis.internal.render;

import dev.tasklight.analysis.internal.model.Wiring;
import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.trace.internal.support.TextTable;
import dev.tasklight.trace.internal.support.Units;
import java.util.ArrayList;
import java.util.List;

/** The part of the text report on what looks like a mistake in the graph. */
final class WiringText {
  private WiringText() {}

  static void append(Text text, Wiring wiring, int rows) {
    List<String> lines = new ArrayList<>();
    wiring.unusedTemplates().forEach(template -> lines.add(template + " never ran."));
    for (Wiring.DroppedSends sends : wiring.droppedSends()) {
      lines.add(
          sends.output()
              + " leads nowhere, and dropped "
              + Units.count(sends.count(), "send")
              + ".");
    }
    for (Wiring.RerunKeys reruns : wiring.rerunKeys()) {
      lines.add(
          String.format(
              "%s ran a key again in the same epoch, %s, first as %s.",
              reruns.template(),
              Units.count(reruns.count(), "time"),
              Wording.task(reruns.template(), reruns.key())));
    }
    wiring.unusedEdges().forEach(edge -> lines.add(edge + " carried nothing."));
    if (!lines.isEmpty()) {
      text.heading("Wiring").table(new TextTable("<"), lines, rows, List::of);
    }
  }
}
