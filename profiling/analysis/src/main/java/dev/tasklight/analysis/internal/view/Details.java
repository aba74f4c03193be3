package dev.tasklight.analysis.internal.view;

import static dev.tasklight.analysis.internal.graph.ExecutedGraph.NONE;

import dev.tasklight.analysis.internal.graph.CriticalTasks;
import dev.tasklight.analysis.internal.graph.Dependencies;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.store.Longs;
import java.util.stream.LongStream;

/** Describes single tasks, messages and dependencies for the page. */
final class Details {
  private final ExecutedGraph graph;
  private final Lanes lanes;
  private final Templates templates;
  private final CriticalTasks critical;

  /** For an asynchronous task, its last wait. Empty if the run has no such task. */
  private final Longs lastAwaits;

  Details(ExecutedGraph graph, Lanes lanes, Templates templates) {
    this.graph = graph;
    this.lanes = lanes;
    this.templates = templates;
    critical = new CriticalTasks(graph);
    lastAwaits = new Longs(graph.scratch());
    graph.forEach(
        NodeKind.AWAIT,
        await -> {
          lastAwaits.extend(graph.size() - lastAwaits.size());
          lastAwaits.set(graph.taskOf(await), await);
        });
  }

  Part.Task task(long task) {
    long last = graph.hasLostInput(task) ? NONE : graph.lastInput(task, true);
    long source = last == NONE ? NONE : sourceOf(last);
    long await = lastAwaits.size() == 0 ? 0 : lastAwaits.get(task);
    String waitedFor = last == NONE ? "UNKNOWN" : graph.kind(last).name();
    if (last != NONE && graph.taskOf(last) != NONE && last != graph.lastInput(task, false)) {
      waitedFor = "LIMIT";
    }
    return new Part.Task(
        task,
        templates.place(graph.template(task)),
        new Key(graph.template(task), graph.encodedKey(task)),
        lanes.of(graph.thread(task)),
        graph.beginNs(task),
        graph.endNs(task),
        graph.beginNs(task) - graph.readyNs(task),
        await == 0 ? -1 : graph.endNs(await) - graph.endNs(task),
        !graph.hasBegin(task),
        graph.ending(task),
        graph.priority(task),
        critical.contains(task),
        graph.followsRouting(task),
        waitedFor,
        last == NONE ? -1 : lanes.of(graph.thread(last)),
        source == NONE ? NONE : Dependencies.producer(graph, source),
        source != NONE && graph.kind(source) == NodeKind.MESSAGE ? source : NONE);
  }

  Part.Message message(long message) {
    return new Part.Message(
        message,
        graph.labels().of(graph.edge(message), graph.messageKind(message)),
        graph.fromRank(message),
        graph.toRank(message),
        graph.hasBegin(message) ? lanes.of(graph.thread(message)) : -1,
        graph.hasEnd(message) ? lanes.of(graph.receiver(message)) : -1,
        graph.beginNs(message),
        graph.hasEnd(message) ? graph.endNs(message) : graph.beginNs(message),
        graph.bytes(message),
        Dependencies.producer(graph, message));
  }

  Part.Dependency dependency(long producer, long consumer, int input, long message) {
    String name = graph.template(consumer).inputs().get(input).name();
    return new Part.Dependency(producer, consumer, name, message);
  }

  /** An input itself or, where it is a reduction, a gate or a pull, what set that off. */
  private long sourceOf(long last) {
    return switch (graph.kind(last)) {
      case FOLD, RELEASE, PULL ->
          LongStream.range(graph.firstInput(last), graph.inputsEnd(last))
              .map(graph::inputNode)
              .filter(source -> graph.kind(source) != NodeKind.FOLD)
              .findFirst()
              .orElse(NONE);
      default -> last;
    };
  }
}
