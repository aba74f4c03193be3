package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.model.Wait;
import dev.tasklight.trace.Ending;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some of a run's timeline: all of it, a stretch of time, what surrounds one task, or what a search
 * found. Tasks and messages name each other by their nodes in the graph, which are the same in
 * every part, and by -1 what is not there.
 *
 * @param summary null unless there was too much to list, and only the longest items are here
 * @param limit if not 0, a list of search results, producers or consumers stops at this length
 */
record Part(
    List<Task> tasks,
    List<Message> messages,
    List<Dependency> dependencies,
    List<Step> path,
    List<Span> spans,
    @Nullable Summary summary,
    int limit) {

  /**
   * One task.
   *
   * @param beginIsCut whether it really began before {@code beginNs}
   * @param priority as text, since JavaScript's numbers would round it
   * @param waitedFor what came last of all that it needed: a kind of node, LIMIT or UNKNOWN
   * @param readyLane where that happened
   * @param cause the task behind that, and {@code causeMessage} the message that brought it
   */
  record Task(
      long id,
      int template,
      String key,
      int lane,
      long beginNs,
      long endNs,
      long readyNs,
      boolean beginIsCut,
      Ending ending,
      String priority,
      boolean critical,
      String waitedFor,
      int readyLane,
      long cause,
      long causeMessage) {}

  /** A lane is -1 where that end is not in the trace; both times are then the other end's. */
  record Message(
      long id,
      String edge,
      int from,
      int to,
      int fromLane,
      int toLane,
      long beginNs,
      long endNs,
      long bytes,
      long producer) {}

  record Dependency(long producer, long consumer, String input, long message) {}

  /** A stretch of the critical path, with the node that it belongs to and that node's lane. */
  record Step(Wait kind, long beginNs, long endNs, long node, int lane) {}

  /** A region, a fence, or a collection or a pause of a whole rank. Spans have ids of their own. */
  record Span(
      long id,
      Spans.Kind kind,
      String name,
      int lane,
      int depth,
      long beginNs,
      long endNs,
      boolean beginIsCut,
      Ending ending) {}
}
