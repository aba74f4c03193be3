package dev.tasklight.analysis.internal.render;

import dev.tasklight.analysis.internal.compare.Diff;
import dev.tasklight.trace.internal.support.TextTable;
import dev.tasklight.trace.internal.support.Units;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A {@link Diff} for a terminal. */
public final class DiffText {
  private static final int USUAL_ROWS = 10;
  private static final Pattern NUMBER = Pattern.compile("\\b\\d{1,18}\\b");

  private DiffText() {}

  /** Unless {@code all} is set, only the first significant changes are listed. */
  public static String render(Diff diff, boolean all) {
    Text text = new Text();
    if (diff.setupChanges().isEmpty()) {
      text.heading("Set-up: the same");
    } else {
      TextTable table = new TextTable("<", "<before", "<after");
      diff.setupChanges().forEach(change -> table.row(row(change)));
      text.heading("Set-up").table(table);
    }
    Diff.Change wall = diff.wall();
    boolean intervals = diff.noise() != Diff.Noise.NONE;
    text.heading(
        String.format(
            "Wall time: %s -> %s, %s%s, which is %s",
            Units.time(wall.beforeNs()),
            Units.time(wall.afterNs()),
            Units.change(wall.beforeNs(), wall.afterNs()),
            intervals ? " (" + interval(wall) + ")" : "",
            verdict(wall)));
    text.line(noise(diff));
    List<Diff.Change> listed =
        diff.changes().stream()
            .filter(change -> all || change.significant() || change.inconclusive())
            .toList();
    if (listed.isEmpty()) {
      return text.heading("No significant change in any template, region, edge or idle cause.")
          .toString();
    }
    TextTable table =
        new TextTable("<", "before", "after", "change", "", intervals ? "interval" : "", "<");
    int rows = all ? listed.size() : USUAL_ROWS;
    Text.rows(
        table,
        listed,
        rows,
        change ->
            List.of(
                change.what(),
                Units.time(change.beforeNs()),
                Units.time(change.afterNs()),
                (change.afterNs() < change.beforeNs() ? "-" : "+") + Units.time(change.sizeNs()),
                Units.change(change.beforeNs(), change.afterNs()),
                intervals ? interval(change) : "",
                change.significant() || change.inconclusive() ? verdict(change) : ""));
    text.heading("Changes").table(table);
    if (listed.stream().limit(rows).anyMatch(change -> change.kind() == Diff.Kind.EDGE)) {
      text.line(
          "An edge's time is the summed latency of its messages. They overlap, so it can far exceed the wall time.");
    }
    return text.toString();
  }

  /** Heaps are shown with a unit, unless rounding would hide how they differ. */
  private static List<String> row(Diff.SetupChange change) {
    String before = setting(change.before());
    String after = setting(change.after());
    return change.what().equals("max_heap") && !sizes(before).equals(sizes(after))
        ? List.of(change.what(), sizes(before), sizes(after))
        : List.of(change.what(), before, after);
  }

  private static String sizes(String bytes) {
    return NUMBER.matcher(bytes).replaceAll(number -> Units.bytes(Long.parseLong(number.group())));
  }

  private static String setting(@Nullable String value) {
    return value == null || value.isEmpty() ? "(none)" : value;
  }

  private static String verdict(Diff.Change change) {
    if (change.significant()) {
      return "significant";
    }
    return change.inconclusive() ? "inconclusive" : "not significant";
  }

  private static String interval(Diff.Change change) {
    long beforeNs = change.beforeNs();
    if (beforeNs == 0) {
      return Units.time(change.lowNs()) + " to " + Units.time(change.highNs());
    }
    return Units.change(beforeNs, Math.max(0, beforeNs + change.lowNs()))
        + " to "
        + Units.change(beforeNs, beforeNs + change.highNs());
  }

  private static String noise(Diff diff) {
    String more = " Repeated runs (--against) tell more.";
    return switch (diff.noise()) {
      case RUNS ->
          String.format(
              "Intervals come from repeated runs: %s before and %s after.",
              diff.runsBefore(), diff.runsAfter());
      case EPOCHS ->
          "Intervals come from pairing the two runs' epochs, and reach at least 10% each way."
              + more;
      case NONE ->
          "Noise is unknown, with one run a side and under 3 epochs to pair, so any change of over 10% counts."
              + more;
    };
  }
}
