package dev.tasklight.internal.match;

import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.Topology;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The waiting tasks of a very full {@link Stripe}, as {@link PackedTasks} in pages. Each task has
 * exactly one of its inputs, and becomes an object again when its second arrives.
 *
 * <p>Tasks that count, fold, gather or pull are never packed. A page is freed when its last task
 * leaves, so tasks that leave in scattered order and then stay objects need room in both forms.
 */
final class PackedWaiting {
  private static final int PAGE_ROWS = 1 << 10;

  private static final class Page {
    final PackedTasks tasks;
    final boolean stays;
    int size;

    Page(Topology topology, boolean stays) {
      tasks = new PackedTasks(topology, PAGE_ROWS);
      this.stays = stays;
    }
  }

  private final Topology topology;

  /** Null where a page would be empty, unless it stays. */
  private @Nullable Page[] pages = {};

  /**
   * The pages that were ever made. An empty page is freed only the first time. Free indices are
   * scattered, so otherwise each task that comes and goes could allocate and free a whole page.
   */
  private final BitSet madeBefore = new BitSet();

  PackedWaiting(Topology topology) {
    this.topology = topology;
  }

  void put(int index, Activation task) {
    int number = index / PAGE_ROWS;
    if (number >= pages.length) {
      pages = Arrays.copyOf(pages, 2 * number + 1);
    }
    if (pages[number] == null) {
      pages[number] = new Page(topology, madeBefore.get(number));
      madeBefore.set(number);
    }
    Page page = pageOf(index);
    page.tasks.put(index % PAGE_ROWS, task);
    page.size++;
  }

  boolean matches(int index, Activation like) {
    return pageOf(index).tasks.matches(index % PAGE_ROWS, like);
  }

  Activation copyOf(int index) {
    return pageOf(index).tasks.get(index % PAGE_ROWS);
  }

  /** Makes a send with the same key into the task, which overwrites what the send carries. */
  void moveInto(int index, Activation send) {
    Page page = pageOf(index);
    page.tasks.copyInputs(index % PAGE_ROWS, send);
    send.missing = send.template.inlets.length - 1;
    page.tasks.clear(index % PAGE_ROWS);
    if (--page.size == 0 && !page.stays) {
      pages[index / PAGE_ROWS] = null;
    }
  }

  private Page pageOf(int index) {
    return Objects.requireNonNull(pages[index / PAGE_ROWS]);
  }
}
