package dev.tasklight.analysis.internal.view;

import static dev.tasklight.analysis.internal.graph.ExecutedGraph.NONE;

import dev.tasklight.analysis.internal.graph.CriticalTasks;
import dev.tasklight.analysis.internal.graph.Dependencies;
import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeKind;
import dev.tasklight.analysis.internal.model.Wording;
import java.util.stream.LongStream;

/** Describes single tasks, messages and dependencies for the page. */
final class Details {
  private static final int LONGEST_KEY = 300;

  private final ExecutedGraph graph;
  private final Lanes lanes;
  private final Templates templates;
  private final CriticalTasks critical;

  Details(ExecutedGraph graph, Lanes lanes, Templates templates) {
    this.graph = graph;
    this.lanes = lanes;
    this.templates = templates;
    critical = new CriticalTasks(graph);
  }

  /** What the page calls a task, and so what a search looks at. */
  String name(long task) {
    return graph.labels().of(graph.template(task)) + "(" + key(task) + ")";
  }

  Part.Task task(long task) {
    long last = lastInput(task);
    String waitedFor = last == NONE ? "UNKNOWN" : graph.kind(last).name();
    if (last != NONE && graph.taskOf(last) != NONE && last != graph.lastInput(task, false)) {
      waitedFor = "LIMIT";
    }
    return new Part.Task(
        task,
        templates.place(graph.template(task)),
        key(task),
        lanes.of(graph.thread(task)),
        graph.beginNs(task),
        graph.endNs(task),
        graph.readyNs(task),
        !graph.hasBegin(task),
        graph.ending(task),
        Long.toString(graph.priority(task)),
        critical.contains(task),
        waitedFor,
        last == NONE ? -1 : lanes.of(graph.thread(last)),
        cause(task),
        causeMessage(task));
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

  /** The task that made a task's last input, completed its reduction or opened its gate. */
  long cause(long task) {
    long source = lastSource(task);
    return source == NONE ? NONE : Dependencies.producer(graph, source);
  }

  /** The message that brought the news of that, if any did. */
  long causeMessage(long task) {
    long source = lastSource(task);
    return source != NONE && graph.kind(source) == NodeKind.MESSAGE ? source : NONE;
  }

  private long lastInput(long task) {
    return graph.hasLostInput(task) ? NONE : graph.lastInput(task, true);
  }

  /** The last input or, where that is a reduction, a gate or a pull, what set that off. */
  private long lastSource(long task) {
    long last = lastInput(task);
    if (last == NONE) {
      return NONE;
    }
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

  private String key(long task) {
    return Wording.shortened(Wording.pairs(graph.key(task)), LONGEST_KEY);
  }
}
