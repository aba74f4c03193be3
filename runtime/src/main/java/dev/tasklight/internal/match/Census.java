package dev.tasklight.internal.match;

import dev.tasklight.internal.codec.Footprint;
import dev.tasklight.internal.codec.Mutability;
import dev.tasklight.internal.schedule.Job;
import dev.tasklight.internal.schedule.Scheduler;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.Inlet;
import dev.tasklight.internal.task.TemplateState;
import dev.tasklight.profile.internal.measure.TemplateBacklog;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Counts the tasks that a rank holds, by template, and estimates their bytes from a few of them.
 *
 * <p>It looks into the queues and tables from outside, so that running a task costs nothing for it.
 * The workers go on meanwhile, which makes its figures approximate.
 */
public final class Census {
  /** Enough tasks to notice that many of them share each value. */
  static final int SAMPLES = 256;

  /** Weighing a value may walk all of it, so only a few are weighed. */
  private static final int WEIGHED = 16;

  /** So many values that exactly two samples hold are no coincidence. */
  private static final int FEWEST_PAIRS = 3;

  /** About what a task takes besides its values. */
  private static final long TASK_BYTES = 64;

  /** The ready or the waiting tasks of one template. */
  private static final class Pile {
    final List<Activation> samples = new ArrayList<>();
    long tasks;
    int offered;

    /** Keeps a random choice of the tasks that it is offered. */
    void offer(Activation task) {
      if (++offered <= SAMPLES) {
        samples.add(task);
      } else if (ThreadLocalRandom.current().nextInt(offered) < SAMPLES) {
        samples.set(offered % SAMPLES, task);
      }
    }

    long receivedBytes() {
      return (long) (tasks * samples.stream().mapToInt(task -> task.bytes).average().orElse(0));
    }

    long bytesOf(Inlet inlet) {
      IdentityHashMap<Object, Integer> holders = new IdentityHashMap<>();
      for (Activation task : samples) {
        Object value = task.value(inlet.index);
        if (value != null) {
          holders.merge(
              value instanceof SealedValue sealed ? sealed.seal().value() : value, 1, Integer::sum);
        }
      }
      List<Object> single = new ArrayList<>();
      List<Object> shared = new ArrayList<>();
      int pairs = 0;
      for (Map.Entry<Object, Integer> held : holders.entrySet()) {
        (held.getValue() == 1 ? single : shared).add(held.getKey());
        pairs += held.getValue() == 2 ? 1 : 0;
      }
      // A value that several samples share is counted once, and any other stands for its like. But
      // where sharing is common, as after broadcasts, Chao's estimator tells how many were not
      // seen.
      double others = (double) single.size() * tasks / Math.max(1, samples.size());
      if (pairs >= FEWEST_PAIRS) {
        others = Math.min(others, single.size() * (1 + single.size() / (2.0 * pairs)));
      }
      return Math.round(
          others * meanBytes(inlet, single) + shared.size() * meanBytes(inlet, shared));
    }

    private static double meanBytes(Inlet inlet, List<Object> values) {
      int count = Math.min(WEIGHED, values.size());
      double bytes = 0;
      for (int i = 0; i < count; i++) {
        bytes += weigh(inlet, values.get(i));
      }
      return bytes / Math.max(1, count);
    }
  }

  private record Piles(TemplateState template, Pile ready, Pile waiting) {
    TemplateBacklog total() {
      long bytes = 0;
      long mostBytes = 0;
      int input = -1;
      for (Inlet inlet : template.inlets) {
        long own = ready.bytesOf(inlet) + waiting.bytesOf(inlet);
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
      addReady(task, 1);
    } else if (job instanceof PackedReady packed) {
      packed.addTo(this);
    }
  }

  /** Adds so many ready tasks that are like this one. */
  void addReady(Activation sample, long tasks) {
    Pile pile = pilesOf(sample.template).ready;
    pile.tasks += tasks;
    pile.offer(sample);
  }

  /** Adds so many waiting tasks that are like this one. */
  void addWaiting(Activation sample, long tasks) {
    Pile pile = pilesOf(sample.template).waiting;
    pile.tasks += tasks;
    pile.offer(sample);
  }

  private Piles pilesOf(TemplateState template) {
    Piles piles = byTemplate.get(template);
    if (piles == null) {
      piles = new Piles(template, new Pile(), new Pile());
      byTemplate.put(template, piles);
    }
    return piles;
  }

  private static long weigh(Inlet inlet, @Nullable Object value) {
    try {
      if (value instanceof SealedValue sealed) {
        return weigh(inlet, sealed.seal().value());
      } else if (value instanceof FoldState fold) {
        return weigh(inlet, fold.peek());
      } else if (value instanceof GatherState slots) {
        return slots.weigh(each -> weigh(inlet, each));
      }
      return value == FoldState.EMPTY ? 0 : Footprint.of(inlet.codec, value);
    } catch (RuntimeException itsTaskHasStartedToChangeIt) {
      return 0;
    }
  }
}
