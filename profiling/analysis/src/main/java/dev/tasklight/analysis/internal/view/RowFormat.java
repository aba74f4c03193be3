package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.model.Wait;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.TracedTemplate;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * How one kind of row lies in a block. The row's id is stored apart from it. Each format writes the
 * components of its record in their order.
 */
record RowFormat<T>(BiConsumer<T, BlockWriter> writer, Reader<T> reader) {
  @FunctionalInterface
  interface Reader<T> {
    T read(long id, BlockReader in);
  }

  private static final Ending[] ENDINGS = Ending.values();
  private static final Wait[] WAITS = Wait.values();
  private static final Spans.Kind[] SPAN_KINDS = Spans.Kind.values();

  static final RowFormat<Part.Message> MESSAGE =
      new RowFormat<>(
          (message, out) ->
              out.name(message.edge())
                  .number(message.from())
                  .number(message.to())
                  .number(message.fromLane())
                  .number(message.toLane())
                  .interval(message)
                  .number(message.bytes())
                  .node(message.producer(), message.id()),
          (id, in) ->
              new Part.Message(
                  id,
                  in.name(),
                  in.integer(),
                  in.integer(),
                  in.integer(),
                  in.integer(),
                  in.beginNs(),
                  in.endNs(),
                  in.number(),
                  in.node(id)));

  static final RowFormat<Part.Step> STEP =
      new RowFormat<>(
          (step, out) ->
              out.constant(step.kind()).interval(step).number(step.node()).number(step.lane()),
          (id, in) ->
              new Part.Step(
                  in.constant(WAITS), in.beginNs(), in.endNs(), in.number(), in.integer()));

  static final RowFormat<Part.Span> SPAN =
      new RowFormat<>(
          (span, out) ->
              out.constant(span.kind())
                  .name(span.name())
                  .number(span.lane())
                  .number(span.depth())
                  .interval(span)
                  .flag(span.beginIsCut())
                  .constant(span.ending()),
          (id, in) ->
              new Part.Span(
                  id,
                  in.constant(SPAN_KINDS),
                  in.name(),
                  in.integer(),
                  in.integer(),
                  in.beginNs(),
                  in.endNs(),
                  in.flag(),
                  in.constant(ENDINGS)));

  static final RowFormat<Links> LINKS =
      new RowFormat<>(
          (links, out) ->
              out.list(links.listed(), each -> write(each, links.node(), out))
                  .number(links.moreProducers())
                  .number(links.moreConsumers()),
          (id, in) ->
              new Links(
                  id,
                  in.list(
                      () -> new Part.Dependency(in.node(id), in.node(id), in.name(), in.node(id))),
                  in.number(),
                  in.number()));

  static final RowFormat<List<KeyRange>> KEY_RANGES =
      new RowFormat<>(
          (ranges, out) ->
              out.list(
                  ranges, each -> out.number(each.template).numbers(each.least).numbers(each.most)),
          (id, in) -> in.list(() -> new KeyRange(in.integer(), in.numbers(), in.numbers())));

  /** Tasks, whose keys stay encoded. The templates are in the page's order. */
  static RowFormat<Part.Task> ofTasks(List<TracedTemplate> placed) {
    return new RowFormat<>(RowFormat::write, (id, in) -> readTask(id, in, placed));
  }

  private static void write(Part.Dependency link, long origin, BlockWriter out) {
    out.node(link.producer(), origin)
        .node(link.consumer(), origin)
        .name(link.input())
        .node(link.message(), origin);
  }

  private static void write(Part.Task task, BlockWriter out) {
    out.number(task.template())
        .bytes(task.key().encoded())
        .number(task.lane())
        .interval(task)
        .number(task.delayNs())
        .number(task.awaitNs())
        .flag(task.beginIsCut())
        .constant(task.ending())
        .number(task.priority())
        .flag(task.critical())
        .flag(task.handedOn())
        .name(task.waitedFor())
        .number(task.readyLane())
        .node(task.cause(), task.id())
        .node(task.causeMessage(), task.id());
  }

  private static Part.Task readTask(long id, BlockReader in, List<TracedTemplate> placed) {
    int template = in.integer();
    return new Part.Task(
        id,
        template,
        new Key(placed.get(template), in.bytes()),
        in.integer(),
        in.beginNs(),
        in.endNs(),
        in.number(),
        in.number(),
        in.flag(),
        in.constant(ENDINGS),
        in.number(),
        in.flag(),
        in.flag(),
        in.name(),
        in.integer(),
        in.node(id),
        in.node(id));
  }
}
