package dev.tasklight.analysis.internal.render;

import dev.tasklight.analysis.internal.compare.Scaling;
import dev.tasklight.trace.internal.support.TextTable;
import dev.tasklight.trace.internal.support.Units;
import java.util.function.LongFunction;

/** A {@link Scaling} for a terminal. */
public final class ScalingText {
  private ScalingText() {}

  public static String render(Scaling scaling) {
    TextTable table =
        new TextTable(
            "ranks",
            "workers",
            "wall",
            "speed-up",
            "efficiency",
            "balance",
            "serialisation",
            "transfer",
            "runtime",
            "task time");
    for (Scaling.Run run : scaling.runs()) {
      table.row(
          Units.count(run.ranks()),
          Units.count(run.workers()),
          Units.time(run.wallNs()),
          Units.digits(run.speedup()),
          Units.percent(run.efficiency(), 1),
          Units.percent(run.loadBalance(), 1),
          Units.percent(run.serialisation(), 1),
          Units.percent(run.transfer(), 1),
          Units.percent(run.runtime(), 1),
          Units.change(1, run.taskGrowth()));
    }
    String kind = scaling.weak() ? "Weak" : "Strong";
    Text text = new Text().heading(kind + " scaling, against " + scaling.runs().get(0).trace());
    text.table(table);
    if (scaling.runs().size() > 1) {
      text.heading("Where the efficiency went");
      scaling.runs().stream()
          .skip(1)
          .forEach(run -> text.item(Units.count(run.workers(), "worker") + ":", explain(run)));
    }
    return text.toString();
  }

  private static String explain(Scaling.Run run) {
    StringBuilder words =
        new StringBuilder(run.mainLoss() == null ? "no factor fell by 5%." : loss(run.mainLoss()));
    Scaling.Growth template = run.grownTemplate();
    if (template != null) {
      words.append(" The template that grew most is ").append(growth(template, Units::time));
    }
    Scaling.Growth edge = run.grownEdge();
    if (edge != null) {
      words.append(" The edge that grew most is ").append(growth(edge, Units::bytes));
    }
    return words.toString();
  }

  private static String growth(Scaling.Growth growth, LongFunction<String> unit) {
    return String.format(
        "%s, from %s to %s.",
        growth.name(), unit.apply(growth.before()), unit.apply(growth.after()));
  }

  private static String loss(Scaling.Factor factor) {
    return switch (factor) {
      case LOAD_BALANCE ->
          "most to imbalance: the work could have been spread over the ranks better.";
      case SERIALISATION -> "most to serialisation: too few tasks can run at once.";
      case TRANSFER -> "most to waiting for messages.";
      case RUNTIME -> "most to the runtime's work between tasks.";
      case TASK_GROWTH -> "most to the tasks themselves, which take longer.";
    };
  }
}
