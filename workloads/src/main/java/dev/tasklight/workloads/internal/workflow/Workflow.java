package dev.tasklight.workloads.internal.workflow;

import static dev.tasklight.trace.internal.support.UserText.quote;

import dev.tasklight.workloads.internal.harness.BadInputException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;

/** Named steps with recorded run times, and the dependencies between them, free of cycles. */
final class Workflow {
  /** A task of the workflow. */
  static final class Step {
    final String id;
    final String template;
    final double seconds;

    /** Each parent, with its slot among this step's inputs. */
    final Map<Step, Integer> parents = new LinkedHashMap<>();

    final List<Step> children = new ArrayList<>();

    Step(String id, String template, double seconds) {
      this.id = id;
      this.template = template;
      this.seconds = seconds;
    }

    /** Naming a dependency twice, as from both of its ends, changes nothing. */
    void dependOn(Step parent) {
      if (parents.putIfAbsent(parent, parents.size()) == null) {
        parent.children.add(this);
      }
    }
  }

  private static final int STEPS_SHOWN = 8;
  private static final int CHARACTERS_SHOWN = 1000;

  private final Map<String, Step> byId;
  private final List<Step> parentsFirst = new ArrayList<>();
  private final Map<Step, Double> secondsToEnd = new HashMap<>();

  Workflow(Map<String, Step> byId) {
    this.byId = byId;
    sort();
    for (int i = parentsFirst.size() - 1; i >= 0; i--) {
      Step step = parentsFirst.get(i);
      double after = step.children.stream().mapToDouble(this::secondsToEnd).max().orElse(0);
      secondsToEnd.put(step, step.seconds + after);
    }
  }

  List<Step> steps() {
    return parentsFirst;
  }

  Step step(String id) {
    return Objects.requireNonNull(byId.get(id), id);
  }

  /** The length of the longest chain that starts with this step. */
  double secondsToEnd(Step step) {
    return Objects.requireNonNull(secondsToEnd.get(step));
  }

  long dependencies() {
    return parentsFirst.stream().mapToLong(step -> step.parents.size()).sum();
  }

  double work() {
    return parentsFirst.stream().mapToDouble(step -> step.seconds).sum();
  }

  double span() {
    return parentsFirst.stream().mapToDouble(this::secondsToEnd).max().orElse(0);
  }

  private void sort() {
    Map<Step, Integer> waiting = new LinkedHashMap<>();
    for (Step step : byId.values()) {
      if (step.parents.isEmpty()) {
        parentsFirst.add(step);
      } else {
        waiting.put(step, step.parents.size());
      }
    }
    for (int done = 0; done < parentsFirst.size(); done++) {
      for (Step child : parentsFirst.get(done).children) {
        if (waiting.computeIfPresent(child, (s, left) -> left == 1 ? null : left - 1) == null) {
          parentsFirst.add(child);
        }
      }
    }
    if (!waiting.isEmpty()) {
      throw new BadInputException("the tasks form a cycle: " + cycleAmong(waiting.keySet()));
    }
  }

  /** Every blocked step has a blocked parent, so following parents must come round. */
  private static String cycleAmong(Set<Step> blocked) {
    Set<Step> walk = new LinkedHashSet<>();
    Step step = blocked.iterator().next();
    while (walk.add(step)) {
      step = step.parents.keySet().stream().filter(blocked::contains).findFirst().orElseThrow();
    }
    List<Step> cycle = new ArrayList<>(walk);
    cycle.subList(0, cycle.indexOf(step)).clear();
    Collections.reverse(cycle);
    StringJoiner text = new StringJoiner(" -> ").add(quote(step.id));
    int shown = 0;
    while (shown < Math.min(cycle.size(), STEPS_SHOWN) && text.length() < CHARACTERS_SHOWN) {
      text.add(quote(cycle.get(shown++).id));
    }
    return text + (shown < cycle.size() ? " -> ... (" + cycle.size() + " in all)" : "");
  }
}
