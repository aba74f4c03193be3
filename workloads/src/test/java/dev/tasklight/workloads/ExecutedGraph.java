package dev.tasklight.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.Sources;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedEdge;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The tasks, dependencies and work messages in a trace. A task is named like GEMM[2, 1, 0]. */
final class ExecutedGraph implements TraceVisitor {
  record Message(int from, int to, long sequence) {}

  private record Origin(int rank, long source) {}

  final List<String> tasks = new ArrayList<>();
  final List<String> dependencies = new ArrayList<>();
  final List<Message> sent = new ArrayList<>();
  final List<Message> received = new ArrayList<>();
  private final Map<Origin, String> names = new HashMap<>();
  private final Map<Message, Origin> causes = new HashMap<>();

  static ExecutedGraph read(Path directory) throws IOException {
    ExecutedGraph graph = new ExecutedGraph();
    try (Trace trace = Trace.open(directory.resolve("trace.tlt"))) {
      trace.read(graph);
      assertThat(trace.damage()).isEmpty();
    }
    return graph;
  }

  @Override
  public void taskBegin(TracedThread thread, long timeNs, TracedTask task) {
    String name = task.template().name() + task.key().values();
    tasks.add(name);
    names.put(new Origin(thread.rank(), task.id()), name);
    for (int i = 0; i < task.sourceCount(); i++) {
      Origin origin = new Origin(thread.rank(), task.source(i));
      while (Sources.kind(origin.source()) == Sources.Kind.MESSAGE) {
        long source = origin.source();
        origin =
            causes.get(new Message(Sources.origin(source), origin.rank(), Sources.ordinal(source)));
      }
      if (Sources.kind(origin.source()) == Sources.Kind.TASK) {
        dependencies.add(names.get(origin) + " -> " + name);
      }
    }
  }

  @Override
  public void messageSent(
      TracedThread thread,
      long timeNs,
      MessageKind kind,
      int peer,
      long sequence,
      long bytes,
      TracedEdge edge,
      long cause) {
    if (kind.isWork()) {
      Message message = new Message(thread.rank(), peer, sequence);
      sent.add(message);
      causes.put(message, new Origin(thread.rank(), cause));
    }
  }

  @Override
  public void messageReceived(
      TracedThread thread,
      long timeNs,
      MessageKind kind,
      int peer,
      long sequence,
      long bytes,
      boolean sendRecorded) {
    if (kind.isWork()) {
      received.add(new Message(peer, thread.rank(), sequence));
    }
  }
}
