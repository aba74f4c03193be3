package dev.tasklight.internal.diagnose;

import dev.tasklight.internal.diagnose.MissingInputs.Group;
import dev.tasklight.internal.diagnose.MissingInputs.Need;
import dev.tasklight.internal.model.Feeders;
import dev.tasklight.internal.model.GraphSpec;
import dev.tasklight.internal.model.TemplateSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * Puts what a stuck graph lacks into words, likely causes first.
 *
 * <p>Which task should have sent a value is not known, only which templates can. So a need is
 * likely a cause if nothing upstream of it is waiting too, and likely an effect if its feeders are.
 */
public final class StuckReport {
  static final int MOST_NEEDS = 8;

  private enum Suspicion {
    NOTHING_UPSTREAM_WAITS,
    NO_FEEDER_WAITS,
    A_FEEDER_WAITS
  }

  private final MissingInputs missing;
  private final GraphSpec graph;
  private final Feeders feeders;
  private final Set<TemplateSpec> waiting;
  private final Set<TemplateSpec> waitingOrDownstream;

  private StuckReport(MissingInputs missing) {
    this.missing = missing;
    graph = missing.graph;
    waiting = missing.groups.keySet().stream().map(missing::templateOf).collect(Collectors.toSet());
    feeders = new Feeders(graph);
    waitingOrDownstream = Feeders.downstreamOf(waiting);
  }

  public static String of(MissingInputs missing, long waitingTasks) {
    return new StuckReport(missing).text(waitingTasks);
  }

  private String text(long waitingTasks) {
    Map<Need, Suspicion> suspicions = new HashMap<>();
    missing.groups.keySet().forEach(need -> suspicions.put(need, suspicionOf(need)));
    List<Map.Entry<Need, Group>> needs = new ArrayList<>(missing.groups.entrySet());
    needs.sort(
        Comparator.comparing((Map.Entry<Need, Group> entry) -> suspicions.get(entry.getKey()))
            .thenComparingLong(entry -> entry.getValue().tasks));
    StringJoiner lines = new StringJoiner("\n  ");
    lines.add(
        ("graph '" + graph.name + "' is stuck: " + count(waitingTasks, "task") + " can never run.")
            + " Likely causes come first.");
    needs.stream().limit(MOST_NEEDS).forEach(need -> list(need.getKey(), need.getValue(), lines));
    if (needs.size() > MOST_NEEDS) {
      lines.add("and tasks lack " + count(needs.size() - MOST_NEEDS, "other input"));
    }
    return lines.toString();
  }

  private void list(Need need, Group group, StringJoiner lines) {
    TemplateSpec template = missing.templateOf(need);
    List<String> names = feedersOf(need).stream().map(feeder -> feeder.name).toList();
    String fedBy = " (fed by " + (names.isEmpty() ? "seeds alone" : String.join(", ", names)) + ")";
    long more = group.tasks - group.samples.size();
    for (int i = 0; i < group.samples.size(); i++) {
      if (i == MissingInputs.SAMPLES && more > 0) {
        lines.add("  and likewise " + count(more, "more " + template.name + " task") + ", up to");
      }
      lines.add(group.samples.get(i).describe(template) + (need.isGate() ? "" : fedBy));
    }
  }

  private Suspicion suspicionOf(Need need) {
    Set<TemplateSpec> senders = feedersOf(need);
    if (senders.stream().anyMatch(waiting::contains)) {
      return Suspicion.A_FEEDER_WAITS;
    }
    return senders.stream().anyMatch(waitingOrDownstream::contains)
        ? Suspicion.NO_FEEDER_WAITS
        : Suspicion.NOTHING_UPSTREAM_WAITS;
  }

  private Set<TemplateSpec> feedersOf(Need need) {
    return need.isGate() ? Set.of() : feeders.of(missing.templateOf(need).inputs.get(need.index()));
  }

  private static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }
}
