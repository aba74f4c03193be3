package dev.tasklight.trace.internal.format;

import dev.tasklight.trace.InputDefinition;
import dev.tasklight.trace.KeyField;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.NoteKind;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedTemplate;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Encodes all that a rank says apart from its events, a block at a time. Thread-safe. */
@SuppressWarnings("EnumOrdinal") // The format fixes the order of these enums, and a test holds it.
public final class DefinitionWriter {
  private final long run;
  private final int rank;
  private final Consumer<byte[]> blocks;

  public DefinitionWriter(long run, int rank, Consumer<byte[]> blocks) {
    this.run = run;
    this.rank = rank;
    this.blocks = blocks;
  }

  /** {@code startNs} on the rank's clock was {@code epochNs} on the wall. */
  public void rank(int ranks, int workers, String clockId, long startNs, long epochNs) {
    FieldWriter out = new FieldWriter().unsigned(ranks).unsigned(workers).text(clockId);
    emit(BlockType.RANK, out.signed(startNs).signed(epochNs));
    schema(Tags.SCHEMA);
  }

  public void schema(String lines) {
    emit(BlockType.SCHEMA, new FieldWriter().text(lines));
  }

  public void setup(String key, String value) {
    emit(BlockType.SETUP, new FieldWriter().text(key).text(value));
  }

  /** Adds to what the rank is known to measure. */
  public void measured(Collection<Measurement.Kind> kinds) {
    String names = kinds.stream().map(Enum::name).collect(Collectors.joining(" "));
    emit(BlockType.MEASURED, new FieldWriter().text(names));
  }

  public void metadata(String key, String value) {
    emit(BlockType.METADATA, new FieldWriter().text(key).text(value));
  }

  public void thread(int stream, ThreadRole role, String name, long startNs) {
    emit(BlockType.THREAD, id(stream).unsigned(role.ordinal()).text(name).signed(startNs));
  }

  public void threadEnd(int stream, long endNs, long chunks) {
    emit(BlockType.THREAD_END, id(stream).signed(endNs).unsigned(chunks));
  }

  /** The name of a graph, a gate, a collector or a value. */
  public void name(int id, String name) {
    emit(BlockType.NAME, id(id).text(name));
  }

  /** Defines a template under its own index. */
  public void template(TracedTemplate template) {
    FieldWriter out = id(template.index()).text(template.graph()).text(template.name());
    out.text(template.keyType()).flag(template.sink()).flag(template.excluded());
    List<KeyField> key = template.key();
    key = key.subList(0, Math.min(key.size(), SpanWriter.MAX_KEY_FIELDS));
    out.unsigned(key.size());
    for (KeyField field : key) {
      out.text(field.name()).unsigned(field.type().ordinal());
      out.unsigned(field.enumConstants().size());
      field.enumConstants().forEach(out::text);
    }
    out.unsigned(template.inputs().size());
    for (InputDefinition input : template.inputs()) {
      out.text(input.name()).unsigned(input.kind().ordinal());
    }
    emit(BlockType.TEMPLATE, out);
  }

  public void edge(int id, int fromTemplate, int toTemplate, int input) {
    emit(BlockType.EDGE, id(id).unsigned(fromTemplate).unsigned(toTemplate).signed(input));
  }

  public void region(int id, String name, TracedRegion.Kind kind, int level) {
    emit(BlockType.REGION, id(id).text(name).unsigned(kind.ordinal()).unsigned(level));
  }

  public void counter(int id, String name, String unit) {
    emit(BlockType.COUNTER, id(id).text(name).text(unit));
  }

  public void probe(long sentNs, long rankZeroNs, long receivedNs) {
    emit(BlockType.PROBE, new FieldWriter().signed(sentNs).signed(rankZeroNs).signed(receivedNs));
  }

  public void note(long timeNs, NoteKind kind, String text) {
    emit(BlockType.NOTE, new FieldWriter().signed(timeNs).unsigned(kind.ordinal()).text(text));
  }

  public void signal(long timeNs, String name) {
    emit(BlockType.SIGNAL, new FieldWriter().signed(timeNs).text(name));
  }

  public void total(int peer, MessageKind kind, long sent, long sentBytes, long received) {
    FieldWriter out = id(peer).unsigned(kind.code());
    emit(BlockType.TOTAL, out.unsigned(sent).unsigned(sentBytes).unsigned(received));
  }

  /** A gap from the rank's start has the least long as its start, one to its end the greatest. */
  public void gap(TracedRank.Gap gap) {
    FieldWriter out = id(gap.cause().ordinal()).signed(gap.fromNs()).signed(gap.toNs());
    emit(BlockType.GAP, out.unsigned(gap.droppedEvents()));
  }

  public void alive(long timeNs) {
    emit(BlockType.ALIVE, new FieldWriter().signed(timeNs));
  }

  public void close(long timeNs) {
    emit(BlockType.CLOSE, new FieldWriter().signed(timeNs));
  }

  private static FieldWriter id(int id) {
    return new FieldWriter().unsigned(id);
  }

  private void emit(BlockType type, FieldWriter payload) {
    blocks.accept(Blocks.block(type, run, rank, payload.toArray()));
  }
}
