package dev.tasklight.internal.match;

import dev.tasklight.internal.codec.Mutability;
import dev.tasklight.internal.schedule.Job;
import dev.tasklight.internal.schedule.Scheduler;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.Inlet;
import dev.tasklight.internal.task.TemplateState;
import dev.tasklight.profile.internal.measure.TemplateBacklog;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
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

  private record Piles(TemplateState template, Pile ready, Pile waiting) {
    TemplateBacklog total() {
      IdentityHashMap<Object, Integer> holders = new IdentityHashMap<>();
      for (Inlet inlet : template.inlets) {
        ready.countHolders(inlet, holders);
        waiting.countHolders(inlet, holders);
      }
      long bytes = 0;
      long mostBytes = 0;
      int input = -1;
      for (Inlet inlet : template.inlets) {
        long own = ready.bytesOf(inlet, holders) + waiting.bytesOf(inlet, holders);
        bytes += own;
        if (own > mostBytes) {
          mostBytes = own;
          input = inlet.index;
        }
      }
      // Only the size of its message tells what a value of the program's own codec takes.
      if (Arrays.stream(template.inlets).anyMatch(in -> in.mutability == Mutability.CUSTOM)) {
        bytes = Math.max(bytes, ready.receivedBytes() + waiting.receivedBytes());
      }
      // An estimate can miss sharing that is rare, or that lies inside the values.
      bytes =
          Math.min(bytes, Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
      return new TemplateBacklog(template.recorded.id(), ready.tasks, waiting.tasks, bytes, input);
    }
  }

  private final Map<TemplateState, Piles> byTemplate = new LinkedHashMap<>();

  public Census(Scheduler scheduler, Collection<Matcher> matchers) {
    scheduler.forEachQueued(this::addReady);
    for (Matcher matcher : matchers) {
      matcher.addTo(this);
    }
  }

  public List<TemplateBacklog> backlogs() {
    return byTemplate.values().stream().map(Piles::total).toList();
  }

  /** Describes the template whose tasks take the most memory. Empty if they take very little. */
  public String describeLargest(long leastBytes) {
    Piles largest = null;
    long mostBytes = leastBytes;
    for (Piles piles : byTemplate.values()) {
      long bytes = piles.total().bytes() + TASK_BYTES * (piles.ready.tasks + piles.waiting.tasks);
      if (bytes > mostBytes) {
        largest = piles;
        mostBytes = bytes;
      }
    }
    if (largest == null) {
      return "";
    }
    TemplateBacklog total = largest.total();
    // Not the + operator, whose first use at each place takes much memory and time.
    StringBuilder text = new StringBuilder("the largest backlog was of ");
    text.append(largest.template.spec.name)
        .append(": ")
        .append(total.ready())
        .append(" ready and ");
    text.append(total.waiting())
        .append(" waiting tasks, of about ")
        .append(mostBytes / 1_000_000)
        .append(" MB");
    if (total.input() >= 0 && total.bytes() > mostBytes / 2) {
      text.append(", mostly in '").append(largest.template.inlets[total.input()].name).append('\'');
    }
    return text.toString();
  }

  void addReady(Job job) {
    if (job instanceof Activation task) {
      ready(task.template).add(task);
    } else if (job instanceof PackedReady packed) {
      packed.addTo(this);
    }
  }

  Pile ready(TemplateState template) {
    return pilesOf(template).ready;
  }

  Pile waiting(TemplateState template) {
    return pilesOf(template).waiting;
  }

  private Piles pilesOf(TemplateState template) {
    Piles piles = byTemplate.get(template);
    if (piles == null) {
      piles = new Piles(template, new Pile(), new Pile());
      byTemplate.put(template, piles);
    }
    return piles;
  }
}
