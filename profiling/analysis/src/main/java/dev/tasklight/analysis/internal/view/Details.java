package dev.tasklight.analysis.internal.view;

import static dev.tasklight.analysis.internal.graph.ExecutedGraph.NONE;

import dev.tasklight.analysis.internal.graph.CriticalTasks;
import dev.tasklight.analysis.internal.graph.Dependencies;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.graph.WaitChain;
import dev.tasklight.analysis.internal.model.Wait;
import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.trace.Ending;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.LongStream;

/**
 * What the page shows one by one: everything or, in a summary, only the longest tasks. Tasks and
 * messages name each other by their places in their lists, and by -1 what is not there.
 */
final class Details {
  private static final int MOST_TASKS_IN_SUMMARY = 5_000;
  private static final int LONGEST_KEY = 300;

  /**
   * One task.
   *
   * @param waitedFor what came last of all that it needed: a {@link NodeKind}, LIMIT or UNKNOWN
   * @param cause the task behind that, and {@code causeMessage} the message that brought it
   */
  record Task(
      int template,
      String key,
      int lane,
      long beginNs,
      long endNs,
      long readyNs,
      long priority,
      Ending ending,
      boolean critical,
      String waitedFor,
      int cause,
      int causeMessage) {}

  /** A lane is -1 where that end is not in the trace; both times are then the other end's. */
  record Message(
      String edge,
      int from,
      int to,
      int fromLane,
      int toLane,
      long beginNs,
      long endNs,
      long bytes,
      int producer) {}

  record Dependency(int producer, int consumer, String input, int message) {}

  /** A stretch of the critical path. */
  record Step(Wait kind, long beginNs, long endNs, int task, int message) {}

  private final ExecutedGraph graph;
  private final Lanes lanes;
  private final Templates templates;
  private final boolean summarised;
  private final long[] tasks;
  private final long[] messages;

  Details(ExecutedGraph graph, Lanes lanes, Templates templates, boolean summarised) {
    this.graph = graph;
    this.lanes = lanes;
    this.templates = templates;
    this.summarised = summarised;
    tasks = summarised ? longestTasks() : nodes(NodeKind.TASK).toArray();
    messages = summarised ? new long[0] : nodes(NodeKind.MESSAGE).toArray();
  }

  List<Task> tasks() {
    CriticalTasks critical = new CriticalTasks(graph);
    return LongStream.of(tasks).mapToObj(task -> task(task, critical.contains(task))).toList();
  }

  List<Message> messages() {
    return LongStream.of(messages).mapToObj(this::message).toList();
  }

  List<Dependency> dependencies() {
    List<Dependency> all = new ArrayList<>();
    if (!summarised) {
      Dependencies.forEach(
          graph,
          (producer, consumer, input, message) ->
              all.add(
                  new Dependency(
                      place(tasks, producer),
                      place(tasks, consumer),
                      graph.template(consumer).inputs().get(input).name(),
                      place(messages, message))));
    }
    return all;
  }

  List<Step> path() {
    Deque<Step> steps = new ArrayDeque<>();
    if (!summarised) {
      WaitChain.criticalPath(
          graph,
          (kind, node, fromNs, toNs) -> {
            steps.push(
                new Step(
                    kind, fromNs, toNs, place(tasks, graph.taskOf(node)), place(messages, node)));
            return true;
          });
    }
    return List.copyOf(steps);
  }

  private Task task(long task, boolean critical) {
    long last = graph.hasLostInput(task) ? NONE : graph.lastInput(task, true);
    String waitedFor = last == NONE ? "UNKNOWN" : graph.kind(last).name();
    if (last != NONE && graph.taskOf(last) != NONE && last != graph.lastInput(task, false)) {
      waitedFor = "LIMIT";
    }
    return new Task(
        templates.place(graph.template(task)),
        Wording.shortened(Wording.pairs(graph.key(task)), LONGEST_KEY),
        lanes.of(graph.thread(task)),
        graph.beginNs(task),
        graph.endNs(task),
        graph.readyNs(task),
        graph.priority(task),
        graph.ending(task),
        critical,
        waitedFor,
        last == NONE ? -1 : place(tasks, Dependencies.producer(graph, last)),
        place(messages, last));
  }

  private Message message(long message) {
    return new Message(
        graph.labels().of(graph.edge(message), graph.messageKind(message)),
        graph.fromRank(message),
        graph.toRank(message),
        graph.hasBegin(message) ? lanes.of(graph.thread(message)) : -1,
        graph.hasEnd(message) ? lanes.of(graph.receiver(message)) : -1,
        graph.beginNs(message),
        graph.hasEnd(message) ? graph.endNs(message) : graph.beginNs(message),
        graph.bytes(message),
        place(tasks, Dependencies.producer(graph, message)));
  }

  private LongStream nodes(NodeKind kind) {
    return LongStream.range(0, graph.size()).filter(node -> graph.kind(node) == kind);
  }

  private long[] longestTasks() {
    LongestItems<Long> longest = new LongestItems<>(MOST_TASKS_IN_SUMMARY, graph::durationNs);
    nodes(NodeKind.TASK).forEach(longest::offer);
    return longest.stream().mapToLong(Long::longValue).sorted().toArray();
  }

  private static int place(long[] nodes, long node) {
    return Math.max(-1, Arrays.binarySearch(nodes, node));
  }
}
