package dev.tasklight.internal.task;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The packed tasks of a crowded {@link Stripe}, by index. Each has one of its inputs. */
final class Crowd {
  private static final int PAGE_ROWS = 1 << 10;

  private static final class Page {
    final PackedTasks tasks;
    final boolean stays;
    int size;

    Page(LiveGraph graph, boolean stays) {
      tasks = new PackedTasks(graph, PAGE_ROWS);
      this.stays = stays;
    }
  }

  /** Null where a page would be empty, unless it stays. */
  private @Nullable Page[] pages = {};

  /**
   * The pages that were ever made. One made a second time stays, or each task that comes and goes
   * could cost a page: free indices are as scattered as the tasks that left them.
   */
  private final BitSet madeBefore = new BitSet();

  void put(int index, Instance task) {
    int number = index / PAGE_ROWS;
    if (number >= pages.length) {
      pages = Arrays.copyOf(pages, 2 * number + 1);
    }
    if (pages[number] == null) {
      pages[number] = new Page(task.node.graph, madeBefore.get(number));
      madeBefore.set(number);
    }
    Page page = pageOf(index);
    page.tasks.put(index % PAGE_ROWS, task);
    page.size++;
  }

  boolean matches(int index, Instance like) {
    return pageOf(index).tasks.matches(index % PAGE_ROWS, like);
  }

  Instance copyOf(int index) {
    return pageOf(index).tasks.get(index % PAGE_ROWS);
  }

  /** Makes a send with the same key into the task, which overwrites what the send carries. */
  void moveInto(int index, Instance send) {
    Page page = pageOf(index);
    page.tasks.copyInputs(index % PAGE_ROWS, send);
    send.missing = send.node.inlets.length - 1;
    page.tasks.clear(index % PAGE_ROWS);
    if (--page.size == 0 && !page.stays) {
      pages[index / PAGE_ROWS] = null;
    }
  }

  private Page pageOf(int index) {
    return Objects.requireNonNull(pages[index / PAGE_ROWS]);
  }
}
