package dev.tasklight.profile.internal.record;

import dev.tasklight.profile.internal.config.ProfileConfig;
import dev.tasklight.profile.internal.storage.Turnstile;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.internal.format.DefinitionWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Gives ids to one rank's graphs, templates, edges, regions, counters and names, and writes each
 * definition before its first use.
 *
 * <p>A program may run any number of graphs, so only the latest are remembered. One that starts
 * again after it was forgotten is defined again under new ids, which the reader unites.
 */
final class DefinitionIds {
  static final int EXCLUDED = -1;
  static final int REMEMBERED_GRAPHS = 256;

  private static final int UNDEFINED = 0;

  private final ProfileConfig config;
  private final DefinitionWriter out;
  private final Turnstile turnstile;
  private final Map<String, Integer> names = new ConcurrentHashMap<>();
  private final Map<String, Integer> counters = new ConcurrentHashMap<>();

  /** In the order of their last use. */
  private final Map<String, RecordedGraph> graphs = new LinkedHashMap<>(16, 0.75f, true);

  /** By the name of a template: see {@link RecordedTemplate#counter}. */
  private final Map<String, Integer> taskCounters = new HashMap<>();

  private final List<String> templateNames = new ArrayList<>();

  private int nextName;
  private int nextTemplate;
  private int nextEdge;

  /** By {@link RegionName#index}: the id plus 2, so that 0 is undefined and 1 is excluded. */
  private volatile int[] regionIds = new int[0];

  private int regions;

  DefinitionIds(ProfileConfig config, DefinitionWriter out, Turnstile turnstile) {
    this.turnstile = turnstile;
    this.config = config;
    this.out = out;
  }

  /** The id of a name that is used again and again, such as that of a value. */
  int name(String name) {
    Integer id = names.get(name);
    return id != null ? id : turnstile.pass(() -> defineName(name));
  }

  int counter(String name, String unit) {
    Integer id = counters.get(name);
    return id != null ? id : turnstile.pass(() -> defineCounter(name, unit));
  }

  synchronized RecordedGraph graph(String name) {
    // Only a trace tells graphs apart. Otherwise all share one set of definitions.
    String known = config.trace() == null ? "" : name;
    RecordedGraph graph = graphs.computeIfAbsent(known, unused -> new RecordedGraph(this, known));
    if (graphs.size() > REMEMBERED_GRAPHS) {
      graphs.remove(graphs.keySet().iterator().next());
    }
    return graph;
  }

  synchronized int newName(String name) {
    out.name(nextName, name);
    return nextName++;
  }

  /** Gives a template its id, and applies the filter to it. */
  synchronized RecordedTemplate newTemplate(TracedTemplate template) {
    String name = template.name();
    boolean excluded = !config.filter().includesName(name);
    out.template(
        new TracedTemplate(
            nextTemplate,
            template.graph(),
            name,
            template.keyType(),
            template.key(),
            template.inputs(),
            template.sink(),
            excluded));
    if (!template.sink() && taskCounters.putIfAbsent(name, taskCounters.size()) == null) {
      templateNames.add(name);
    }
    return new RecordedTemplate(nextTemplate++, taskCounters.getOrDefault(name, -1), excluded);
  }

  synchronized int newEdge(int from, int to, int input) {
    out.edge(nextEdge, from, to, input);
    return nextEdge++;
  }

  synchronized List<String> templateNames() {
    return List.copyOf(templateNames);
  }

  synchronized String templateName(int counter) {
    return templateNames.get(counter);
  }

  /** The region's id, or {@link #EXCLUDED}. */
  int region(RegionName region) {
    int[] ids = regionIds;
    int entry = region.index < ids.length ? ids[region.index] : UNDEFINED;
    return (entry == UNDEFINED ? turnstile.pass(() -> defineRegion(region)) : entry) - 2;
  }

  private synchronized int defineRegion(RegionName region) {
    int[] ids = regionIds;
    if (region.index >= ids.length) {
      ids = Arrays.copyOf(ids, 2 * region.index + 16);
    }
    if (ids[region.index] == UNDEFINED) {
      boolean included =
          region.level <= config.level()
              && config.filter().includesName(region.name)
              && config.filter().includesFile(region.file);
      if (included) {
        out.region(regions, region.name, region.kind, region.level);
      }
      ids[region.index] = (included ? regions++ : EXCLUDED) + 2;
    }
    regionIds = ids;
    return ids[region.index];
  }

  private synchronized int defineName(String name) {
    return names.computeIfAbsent(name, this::newName);
  }

  private synchronized int defineCounter(String name, String unit) {
    if (!counters.containsKey(name)) {
      out.counter(counters.size(), name, unit);
      counters.put(name, counters.size());
    }
    return Objects.requireNonNull(counters.get(name));
  }
}
