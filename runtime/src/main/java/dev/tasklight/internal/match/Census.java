package dev.tasklight.internal.match;

import dev.tasklight.internal.codec.Mutability;
import dev.tasklight.internal.schedule.Job;
import dev.tasklight.internal.schedule.Scheduler;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.TemplateState;
import dev.tasklight.profile.internal.measure.TemplateBacklog;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Counts the tasks that a rank holds, by template, and estimates their bytes from a few of them.
 *
 * <p>It looks into the queues and tables from outside, so that running a task costs nothing for it.
 * The workers go on meanwhile, which makes its figures approximate.
 */
public final class Census {
  /** About what a task takes besides its values. */
  private static final long TASK_BYTES = 64;

  private final Map<TemplateState, Pile> byTemplate = new LinkedHashMap<>();

  public Census(Scheduler scheduler, Collection<Matcher> matchers) {
    scheduler.forEachQueued(this::addReady);
    for (Matcher matcher : matchers) {
      matcher.addTo(this);
    }
  }

  public List<TemplateBacklog> backlogs() {
    return byTemplate.keySet().stream().map(this::total).toList();
  }

  /** Describes the template whose tasks take the most memory. Empty if they take very little. */
  public String describeLargest(long leastBytes) {
    TemplateState largest = null;
    long mostBytes = leastBytes;
    for (TemplateState template : byTemplate.keySet()) {
      long bytes = total(template).bytes() + TASK_BYTES * of(template).tasks;
      if (bytes > mostBytes) {
        largest = template;
        mostBytes = bytes;
      }
    }
    if (largest == null) {
      return "";
    }
    TemplateBacklog total = total(largest);
    // Not the + operator, whose first use at each place takes much memory and time.
    StringBuilder text = new StringBuilder("the largest backlog was of ");
    text.append(largest.spec.name).append(": ").append(total.ready()).append(" ready and ");
    text.append(total.waiting())
        .append(" waiting tasks, of about ")
        .append(mostBytes / 1_000_000)
        .append(" MB");
    if (total.input() >= 0 && total.bytes() > mostBytes / 2) {
      text.append(", mostly in '").append(largest.inlets[total.input()].name).append('\'');
    }
    return text.toString();
  }

  void addReady(Job job) {
    if (job instanceof Activation task) {
      Pile pile = of(task.template);
      pile.ready++;
      pile.add(task);
    } else if (job instanceof PackedReady packed) {
      packed.addTo(this);
    }
  }

  Pile of(TemplateState template) {
    Pile pile = byTemplate.get(template);
    if (pile == null) {
      pile = new Pile();
      byTemplate.put(template, pile);
    }
    return pile;
  }

  private TemplateBacklog total(TemplateState template) {
    Pile pile = of(template);
    long[] byInput = pile.bytesByInput(template.inlets);
    long bytes = 0;
    int most = -1;
    for (int input = 0; input < byInput.length; input++) {
      bytes += byInput[input];
      if (byInput[input] > (most < 0 ? 0 : byInput[most])) {
        most = input;
      }
    }
    // Only the size of its message tells what a value of the program's own codec takes.
    if (Arrays.stream(template.inlets).anyMatch(in -> in.mutability == Mutability.CUSTOM)) {
      bytes = Math.max(bytes, pile.receivedBytes());
    }
    // An estimate can miss sharing that is rare, or that lies deep inside the values.
    bytes = Math.min(bytes, Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
    return new TemplateBacklog(
        template.recorded.id(), pile.ready, pile.tasks - pile.ready, bytes, most);
  }
}
