package dev.tasklight.trace.internal.format;

import dev.tasklight.trace.TracedCounter;
import dev.tasklight.trace.TracedEdge;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedTemplate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** The templates, edges, regions and counters of a run, each once however many ranks define it. */
public final class Catalog {
  public final Interned<TracedTemplate> templates = new Interned<>();
  public final Interned<TracedEdge> edges = new Interned<>();
  public final Interned<TracedRegion> regions = new Interned<>();
  public final Interned<TracedCounter> counters = new Interned<>();

  /** Numbers things in the order in which they first appear. */
  public static final class Interned<T> {
    private final Map<List<?>, T> byIdentity = new LinkedHashMap<>();

    T intern(List<?> identity, IntFunction<T> withIndex) {
      int index = byIdentity.size();
      return byIdentity.computeIfAbsent(identity, unused -> withIndex.apply(index));
    }

    public List<T> all() {
      return List.copyOf(byIdentity.values());
    }
  }
}
