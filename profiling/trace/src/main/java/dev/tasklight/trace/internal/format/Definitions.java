package dev.tasklight.trace.internal.format;

import dev.tasklight.trace.InputDefinition;
import dev.tasklight.trace.InputKind;
import dev.tasklight.trace.KeyField;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.TracedCounter;
import dev.tasklight.trace.TracedEdge;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedTemplate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * What the ids in one rank's events stand for. An event names a template, an edge or a region by a
 * small number, which a definition block of that rank has introduced before.
 */
public final class Definitions {
  /** A template, in the form in which its tasks are quickest to decode. */
  static final class Shape {
    final TracedTemplate template;
    final KeyField.Type[] key;
    final boolean[] gathers;

    Shape(TracedTemplate template) {
      this.template = template;
      key = template.key().stream().map(KeyField::type).toArray(KeyField.Type[]::new);
      gathers = new boolean[template.inputs().size()];
      for (int i = 0; i < gathers.length; i++) {
        gathers[i] = template.inputs().get(i).kind() == InputKind.GATHERS;
      }
    }
  }

  final IdTable<Shape> shapes = new IdTable<>("template");
  final IdTable<TracedEdge> edges = new IdTable<>("edge");
  final IdTable<TracedRegion> regions = new IdTable<>("region");
  final IdTable<TracedCounter> counters = new IdTable<>("counter");
  final IdTable<String> names = new IdTable<>("name");
  private final Map<Integer, String> laterEncodings = new HashMap<>();
  private final Map<Integer, Shape> shapesByIndex = new HashMap<>();
  private final Catalog catalog;
  private final boolean named;
  private int ranks = SourceBits.MAX_ORIGIN + 1;

  /**
   * Unless {@code named}, graphs, gates and values all have the empty name, so that a further graph
   * of known templates costs just a reference for each id.
   */
  public Definitions(Catalog catalog, boolean named) {
    this.catalog = catalog;
    this.named = named;
  }

  /** Takes note of a block, if it defines something. */
  public void accept(BlockType type, FieldReader in) {
    switch (type) {
      case NAME -> names.put(in.id(), name(in));
      case TEMPLATE -> shapes.put(in.id(), shapeOf(template(in)));
      case EDGE -> edges.put(in.id(), edge(in));
      case REGION -> regions.put(in.id(), region(in));
      case COUNTER -> counters.put(in.id(), counter(in));
      case SCHEMA -> in.text().lines().filter(l -> !Tags.SCHEMA.contains(l)).forEach(this::schema);
      default -> {}
    }
  }

  /** The rank's own id of a region, or -1. */
  public int idOf(TracedRegion region) {
    return regions.idOf(region);
  }

  int ranks() {
    return ranks;
  }

  public void setRanks(int count) {
    ranks = count;
  }

  /** Passes over a record of a later version, by the schema that its writer gave. */
  void skipUnknown(int tag, FieldReader in) {
    String encodings = laterEncodings.get(tag);
    if (encodings == null) {
      throw new MalformedException("no schema describes the event type " + tag);
    }
    for (int i = 0; i < encodings.length(); i++) {
      switch (encodings.charAt(i)) {
        case 'u', 's', 'd' -> in.unsigned();
        case 'r' -> in.source(0, 0);
        case 't' -> in.skipText();
        default -> throw new MalformedException("the event type " + tag + " cannot be skipped");
      }
    }
  }

  public static MessageKind messageKind(FieldReader in) {
    try {
      return MessageKind.ofCode(in.id());
    } catch (IllegalArgumentException e) {
      throw new MalformedException(String.valueOf(e.getMessage()));
    }
  }

  private void schema(String line) {
    String[] words = line.trim().split(" +", -1);
    if (!words[0].matches("[0-9]{1,3}")) {
      throw new MalformedException("a schema does not start with a tag");
    }
    StringBuilder encodings = new StringBuilder();
    for (int i = 2; i < words.length; i++) {
      encodings.append(words[i].charAt(0));
    }
    laterEncodings.put(Integer.valueOf(words[0]), encodings.toString());
  }

  private String name(FieldReader in) {
    String name = in.text();
    return named ? name : "";
  }

  private Shape shapeOf(TracedTemplate template) {
    return shapesByIndex.computeIfAbsent(template.index(), unused -> new Shape(template));
  }

  private TracedTemplate template(FieldReader in) {
    String graph = name(in);
    String name = in.text();
    String keyType = in.text();
    boolean sink = in.flag();
    boolean excluded = in.flag();
    List<KeyField> key =
        list(
            in,
            () -> new KeyField(in.text(), in.oneOf(KeyField.Type.values()), list(in, in::text)));
    List<InputDefinition> inputs =
        list(in, () -> new InputDefinition(in.text(), in.oneOf(InputKind.values())));
    return catalog.templates.intern(
        List.of(graph, name, key, inputs),
        index -> new TracedTemplate(index, graph, name, keyType, key, inputs, sink, excluded));
  }

  private TracedEdge edge(FieldReader in) {
    TracedTemplate from = shapes.get(in.id()).template;
    TracedTemplate to = shapes.get(in.id()).template;
    int input = input(in, to);
    return catalog.edges.intern(
        List.of(from.index(), to.index(), input), index -> new TracedEdge(index, from, to, input));
  }

  /** Reads the position of one of a template's inputs, or -1 for none. */
  static int input(FieldReader in, TracedTemplate template) {
    long input = in.signed();
    if (input < -1 || input >= template.inputs().size()) {
      throw new MalformedException(template.name() + " has no input " + input);
    }
    return (int) input;
  }

  private TracedRegion region(FieldReader in) {
    String name = in.text();
    TracedRegion.Kind kind = in.oneOf(TracedRegion.Kind.values());
    int level = in.id();
    return catalog.regions.intern(
        List.of(name, kind), index -> new TracedRegion(index, name, kind, level));
  }

  private TracedCounter counter(FieldReader in) {
    String name = in.text();
    String unit = in.text();
    return catalog.counters.intern(List.of(name), index -> new TracedCounter(index, name, unit));
  }

  private static <T> List<T> list(FieldReader in, Supplier<T> element) {
    List<T> elements = new ArrayList<>();
    for (int left = in.count(); left > 0; left--) {
      elements.add(element.get());
    }
    return List.copyOf(elements);
  }
}
