package dev.tasklight.internal.task;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The packed tasks of a crowded {@link Stripe}, by index. Each has one of its inputs. */
final class Crowd {
  private static final int PAGE_ROWS = 1 << 10;

  private static final class Page {
    final PackedTasks tasks;
    int size;

    Page(LiveGraph graph) {
      tasks = new PackedTasks(graph, PAGE_ROWS);
    }
  }

  /** Null where a page would be empty. */
  private @Nullable Page[] pages = {};

  /** The last one emptied, so that a task that comes and goes does not cost a page each time. */
  private @Nullable Page spare;

  void put(int index, Instance task) {
    int number = index / PAGE_ROWS;
    if (number >= pages.length) {
      pages = Arrays.copyOf(pages, 2 * number + 1);
    }
    if (pages[number] == null) {
      pages[number] = spare != null ? spare : new Page(task.node.graph);
      spare = null;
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
    if (--page.size == 0) {
      pages[index / PAGE_ROWS] = null;
      spare = page;
    }
  }

  private Page pageOf(int index) {
    return Objects.requireNonNull(pages[index / PAGE_ROWS]);
  }
}
