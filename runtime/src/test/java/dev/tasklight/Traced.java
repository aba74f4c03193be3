package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.Note;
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
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** All that a small trace says of tasks and messages, read with no help from the analyses. */
final class Traced implements TraceVisitor {
  /** An event that others can name. */
  record Ref(int rank, Sources.Kind kind, int origin, long ordinal) {
    static Ref of(TracedThread thread, long source) {
      return new Ref(
          thread.rank(), Sources.kind(source), Sources.origin(source), Sources.ordinal(source));
    }
  }

  record Ran(String template, Map<String, Object> key, int rank, List<Ref> sources, Ref cause) {}

  record Sent(MessageKind kind, int from, int to, Ref cause) {}

  final Map<Ref, Ran> tasks = new LinkedHashMap<>();
  final Map<Ref, Sent> sent = new LinkedHashMap<>();
  final List<Note> notes = new ArrayList<>();
  private final Set<Ref> received = new HashSet<>();
  private final Map<Ref, List<Ref>> passedOn = new HashMap<>();

  static String option(Path directory) {
    return "--profile=trace(dir=" + directory + ")";
  }

  /** Reads the merged trace, in which each send must have its receive. */
  static Traced read(Path directory) throws IOException {
    Traced traced = new Traced();
    try (Trace trace = Trace.open(directory.resolve("trace.tlt"))) {
      trace.read(traced);
      assertThat(trace.damage()).isEmpty();
      traced.notes.addAll(trace.notes());
    }
    assertThat(traced.received).isEqualTo(traced.sent.keySet());
    return traced;
  }

  List<Sent> work() {
    return sent.values().stream().filter(message -> message.kind().isWork()).toList();
  }

  List<Ran> ran(String template) {
    return tasks.values().stream().filter(task -> task.template().equals(template)).toList();
  }

  /** The tasks that a source leads back to, through messages, flushes and folds. */
  Stream<Ran> producers(Ref source) {
    return switch (source.kind()) {
      case TASK -> Stream.of(Objects.requireNonNull(tasks.get(source)));
      case MESSAGE -> producers(sent.get(source).cause());
      case FLUSH, REDUCTION ->
          passedOn.getOrDefault(source, List.of()).stream().flatMap(this::producers);
      default -> Stream.of();
    };
  }

  @Override
  public void taskBegin(TracedThread thread, long timeNs, TracedTask task) {
    List<Ref> sources =
        IntStream.range(0, task.sourceCount())
            .mapToObj(i -> Ref.of(thread, task.source(i)))
            .toList();
    tasks.put(
        Ref.of(thread, task.id()),
        new Ran(
            task.template().name(),
            task.key(),
            thread.rank(),
            sources,
            Ref.of(thread, task.cause())));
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
    Ref id = new Ref(peer, Sources.Kind.MESSAGE, thread.rank(), sequence);
    sent.put(id, new Sent(kind, thread.rank(), peer, Ref.of(thread, cause)));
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
    Ref id = new Ref(thread.rank(), Sources.Kind.MESSAGE, peer, sequence);
    assertThat(sent.containsKey(id)).as("%s was sent before it was received", id).isTrue();
    received.add(id);
  }

  @Override
  public void flush(TracedThread thread, long timeNs, long id, long task) {
    passedOn.put(Ref.of(thread, id), List.of(Ref.of(thread, task)));
  }

  @Override
  public void contribution(TracedThread thread, long timeNs, long reduction, long source) {
    passedOn
        .computeIfAbsent(Ref.of(thread, reduction), r -> new ArrayList<>())
        .add(Ref.of(thread, source));
  }
}
