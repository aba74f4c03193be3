package dev.tasklight.analysis.internal.view;

import com.fasterxml.jackson.annotation.JsonFormat;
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
 */
record Part(
    List<Task> tasks,
    List<Message> messages,
    List<Dependency> dependencies,
    List<Step> path,
    List<Span> spans,
    @Nullable Summary summary,
    Omitted omitted) {

  static Part summarised(List<Task> longestTasks, List<Span> longestSpans, Summary summary) {
    return new Part(
        longestTasks, List.of(), List.of(), List.of(), longestSpans, summary, Omitted.NOTHING);
  }

  static Part found(List<Task> tasks, List<Span> spans, boolean thereAreMore) {
    Omitted omitted = new Omitted(thereAreMore, false, 0, 0);
    return new Part(tasks, List.of(), List.of(), List.of(), spans, null, omitted);
  }

  /** A summary keeps the longest items, but first any that failed or never ended. */
  static long prominence(Ending ending, long durationNs) {
    return ending == Ending.FAILED || ending == Ending.CUT_OFF ? Long.MAX_VALUE : durationNs;
  }

  /**
   * What an answer leaves out, so that the page can say so.
   *
   * @param results whether a search stopped before it had found all
   * @param messages whether a stretch of time had too many to list, and so lists none
   * @param producers of the node that was asked for, beyond those listed; likewise its consumers
   */
  record Omitted(boolean results, boolean messages, long producers, long consumers) {
    static final Omitted NOTHING = new Omitted(false, false, 0, 0);
  }

  /** Whatever has a place on the timeline. */
  interface Timed {
    long beginNs();

    long endNs();
  }

  /** A task or a span. */
  interface Item extends Timed {
    long id();

    Ending ending();
  }

  /**
   * One task.
   *
   * @param delayNs from its last input until it began
   * @param awaitNs from the end of an asynchronous body until its stage completed; otherwise -1
   * @param beginIsCut whether it really began before {@code beginNs}
   * @param priority sent as text, since JavaScript's numbers would round it
   * @param handedOn whether its own worker made its last input, and did nothing else since
   * @param waitedFor what came last of all that it needed: a kind of node, LIMIT or UNKNOWN
   * @param readyLane where that happened
   * @param cause the task behind that, and {@code causeMessage} the message that brought it
   */
  record Task(
      long id,
      int template,
      Key key,
      int lane,
      long beginNs,
      long endNs,
      long delayNs,
      long awaitNs,
      boolean beginIsCut,
      Ending ending,
      @JsonFormat(shape = JsonFormat.Shape.STRING) long priority,
      boolean critical,
      boolean handedOn,
      String waitedFor,
      int readyLane,
      long cause,
      long causeMessage)
      implements Item {}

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
      long producer)
      implements Timed {}

  record Dependency(long producer, long consumer, String input, long message) {}

  /** A stretch of the critical path, with the node that it belongs to and that node's lane. */
  record Step(Wait kind, long beginNs, long endNs, long node, int lane) implements Timed {}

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
      Ending ending)
      implements Item {}
}
