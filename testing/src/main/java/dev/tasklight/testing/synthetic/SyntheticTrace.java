package dev.tasklight.testing.synthetic;

import dev.tasklight.trace.InputDefinition;
import dev.tasklight.trace.InputKind;
import dev.tasklight.trace.KeyField;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.internal.format.Chunks;
import dev.tasklight.trace.internal.format.DefinitionWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/**
 * A made-up run, written as rank files in a directory. Every rank starts at time 0 on one shared
 * clock, so the times given here are the times read back. What is defined here is so on all ranks.
 */
public final class SyntheticTrace implements AutoCloseable {
  public static final String GRAPH = "graph";

  private final List<SyntheticRank> ranks = new ArrayList<>();
  private final List<TracedTemplate> templates = new ArrayList<>();
  private final Map<String, Integer> names = new HashMap<>();
  private int edges;
  private int regions;
  private int counters;
  int chunkBytes = Chunks.MIN_BYTES;

  public SyntheticTrace(Path directory, int ranks, int workers) {
    long run = ThreadLocalRandom.current().nextLong();
    for (int rank = 0; rank < ranks; rank++) {
      this.ranks.add(new SyntheticRank(this, directory, run, rank, ranks, workers));
    }
  }

  /** Lets a tiny run have many chunks. Each must still hold the open spans and one record. */
  public void useChunksOf(int bytes) {
    chunkBytes = bytes;
  }

  public SyntheticRank rank(int rank) {
    return ranks.get(rank);
  }

  public SyntheticThread worker(int rank, int worker) {
    return rank(rank).worker(worker);
  }

  /** Defines a template with the key {@code i} and one gathering input, so any sources fit it. */
  public int template(String name) {
    List<KeyField> key = List.of(new KeyField("i", KeyField.Type.INTEGER, List.of()));
    return template(name, key, List.of(new InputDefinition("in", InputKind.GATHERS)), false);
  }

  public int template(
      String name, List<KeyField> key, List<InputDefinition> inputs, boolean excluded) {
    return define(
        new TracedTemplate(templates.size(), GRAPH, name, "Key", key, inputs, false, excluded));
  }

  public int sink(String name) {
    List<InputDefinition> inputs = List.of(new InputDefinition("value", InputKind.READS));
    return define(
        new TracedTemplate(templates.size(), GRAPH, name, "Key", List.of(), inputs, true, false));
  }

  private int define(TracedTemplate template) {
    templates.add(template);
    defineEverywhere(definitions -> definitions.template(template));
    return template.index();
  }

  public int edge(int fromTemplate, int toTemplate, int input) {
    defineEverywhere(definitions -> definitions.edge(edges, fromTemplate, toTemplate, input));
    return edges++;
  }

  public int region(String name, TracedRegion.Kind kind) {
    defineEverywhere(definitions -> definitions.region(regions, name, kind, 0));
    return regions++;
  }

  public int counter(String name, String unit) {
    defineEverywhere(definitions -> definitions.counter(counters, name, unit));
    return counters++;
  }

  /** Says that all ranks measure these. By default they measure nothing, as in format 1. */
  public void measured(Measurement.Kind... kinds) {
    defineEverywhere(definitions -> definitions.measured(List.of(kinds)));
  }

  /** The id of the name of a graph, a gate, a collector or a value. */
  public int name(String name) {
    if (!names.containsKey(name)) {
      defineEverywhere(definitions -> definitions.name(names.size(), name));
      names.put(name, names.size());
    }
    return Objects.requireNonNull(names.get(name));
  }

  /** Ends every rank at its last event, unless it has ended or died already. */
  @Override
  public void close() {
    ranks.forEach(SyntheticRank::close);
  }

  TracedTemplate templateOf(int id) {
    return templates.get(id);
  }

  private void defineEverywhere(Consumer<DefinitionWriter> definition) {
    ranks.forEach(rank -> definition.accept(rank.definitions()));
  }
}
