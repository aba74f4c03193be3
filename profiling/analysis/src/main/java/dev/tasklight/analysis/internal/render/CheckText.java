package dev.tasklight.analysis.internal.render;

import dev.tasklight.analysis.internal.check.Check;
import dev.tasklight.trace.internal.support.TextTable;
import dev.tasklight.trace.internal.support.Units;
import java.util.List;

/** A {@link Check} for a terminal. */
public final class CheckText {
  private static final int MOST_LINES = 20;

  private CheckText() {}

  public static String render(Check check) {
    String sound =
        check.droppedEvents() == 0
            ? "The trace is whole."
            : "The trace is sound, but its size limit left events out.";
    Text text = new Text().heading(check.ok() ? sound : "The trace is not whole.");
    list(text, "!", check.problems());
    list(text, "-", check.warnings());
    int ranks = check.clocks().size();
    String messages =
        Units.count(check.matchedMessages())
            + " matched, control traffic included"
            + besides(check.unmatchedMessages(), "unmatched")
            + besides(check.cutMessages(), "with one end cut")
            + besides(check.undeliveredMessages(), "never delivered");
    String overhead =
        String.format(
            "recording took about %s, which is %s of the time that the workers existed",
            Units.time(check.overheadNs()), Units.percent(check.overheadShare(), 1));
    TextTable table = new TextTable("<", "<");
    table.row("ranks", (ranks - check.incompleteRanks().size()) + " of " + ranks + " complete");
    table.row("events", Units.count(check.events()) + besides(check.droppedEvents(), "dropped"));
    table.row("messages", messages).row("clocks", clocks(check.clocks())).row("overhead", overhead);
    return text.table(table).toString();
  }

  private static void list(Text text, String mark, List<String> lines) {
    lines.stream().limit(MOST_LINES).forEach(line -> text.item(mark, line));
    if (lines.size() > MOST_LINES) {
      text.item(
          mark, "and " + Units.count(lines.size() - MOST_LINES) + " more (--json lists them)");
    }
  }

  private static String besides(long count, String what) {
    return count == 0 ? "" : "; " + Units.count(count) + " " + what;
  }

  private static String clocks(List<Check.Clock> clocks) {
    long offsetNs = clocks.stream().mapToLong(clock -> Math.abs(clock.offsetNs())).max().orElse(0);
    long uncertaintyNs = clocks.stream().mapToLong(Check.Clock::uncertaintyNs).max().orElse(0);
    if (offsetNs == 0 && uncertaintyNs == 0) {
      return "no correction";
    }
    long repairs = clocks.stream().mapToLong(Check.Clock::repairs).sum();
    return "offsets of up to "
        + Units.time(offsetNs)
        + ", aligned to within "
        + Units.time(uncertaintyNs)
        + besides(repairs, "receives moved behind their sends");
  }
}
