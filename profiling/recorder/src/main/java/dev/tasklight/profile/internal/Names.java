package dev.tasklight.profile.internal;

import dev.tasklight.trace.InputDefinition;
import dev.tasklight.trace.KeyField;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.internal.format.DefinitionWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;

/** Gives one rank's things their ids, and writes each definition once, before its first use. */
final class Names {
  static final int EXCLUDED = -1;
  private static final int UNDEFINED = 0;

  private final ProfileConfig config;
  private final DefinitionWriter out;
  private final Map<String, Integer> names = new ConcurrentHashMap<>();
  private final Map<Integer, String> graphs = new HashMap<>();
  private final Map<TracedTemplate, Integer> templates = new LinkedHashMap<>();
  private final List<String> templateNames = new ArrayList<>();
  private final Map<List<Integer>, Integer> edges = new HashMap<>();
  private final Map<String, Integer> counters = new ConcurrentHashMap<>();
  private volatile boolean[] excludedTemplates = new boolean[0];

  /** By {@link RegionName#index}: the id plus 2, so that 0 is undefined and 1 is excluded. */
  private volatile int[] regionIds = new int[0];

  private int regions;

  Names(ProfileConfig config, DefinitionWriter out) {
    this.config = config;
    this.out = out;
  }

  int name(String name) {
    Integer id = names.get(name);
    return id != null ? id : define(names, name, next -> out.name(next, name));
  }

  int counter(String name, String unit) {
    Integer id = counters.get(name);
    return id != null ? id : define(counters, name, next -> out.counter(next, name, unit));
  }

  synchronized int graph(String name) {
    int id = name(name);
    graphs.put(id, name);
    return id;
  }

  synchronized int template(
      int graph,
      String name,
      String keyType,
      List<KeyField> key,
      List<InputDefinition> inputs,
      boolean sink) {
    String graphName = graphs.getOrDefault(graph, "");
    boolean excluded = !config.filter.includesName(name);
    IntFunction<TracedTemplate> numbered =
        id -> new TracedTemplate(id, graphName, name, keyType, key, inputs, sink, excluded);
    return define(
        templates,
        numbered.apply(0),
        id -> {
          out.template(numbered.apply(id));
          templateNames.add(name);
          boolean[] grown = Arrays.copyOf(excludedTemplates, id + 1);
          grown[id] = excluded;
          excludedTemplates = grown;
        });
  }

  /** The names of the templates that have tasks, which sinks do not. */
  synchronized List<String> templateNames() {
    return templates.keySet().stream()
        .filter(t -> !t.sink())
        .map(TracedTemplate::name)
        .distinct()
        .toList();
  }

  synchronized boolean isTemplateNamed(int id, String name) {
    return id < templateNames.size() && templateNames.get(id).equals(name);
  }

  boolean isExcluded(int template) {
    return excludedTemplates[template];
  }

  int edge(int from, int to, int input) {
    return define(edges, List.of(from, to, input), id -> out.edge(id, from, to, input));
  }

  /** The region's id, or {@link #EXCLUDED}. */
  int region(RegionName region) {
    int[] ids = regionIds;
    int entry = region.index < ids.length ? ids[region.index] : UNDEFINED;
    return (entry == UNDEFINED ? defineRegion(region) : entry) - 2;
  }

  private synchronized int defineRegion(RegionName region) {
    int[] ids = regionIds;
    if (region.index >= ids.length) {
      ids = Arrays.copyOf(ids, 2 * region.index + 16);
    }
    if (ids[region.index] == UNDEFINED) {
      boolean included =
          region.level <= config.level
              && config.filter.includesName(region.name)
              && config.filter.includesFile(region.file);
      if (included) {
        out.region(regions, region.name, region.kind, region.level);
      }
      ids[region.index] = (included ? regions++ : EXCLUDED) + 2;
    }
    regionIds = ids;
    return ids[region.index];
  }

  private synchronized <K> int define(Map<K, Integer> ids, K key, IntConsumer write) {
    Integer known = ids.get(key);
    if (known != null) {
      return known;
    }
    int id = ids.size();
    write.accept(id);
    ids.put(key, id);
    return id;
  }
}
