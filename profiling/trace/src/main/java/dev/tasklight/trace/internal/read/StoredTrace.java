package dev.tasklight.trace.internal.read;

import dev.tasklight.trace.Damage;
import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.Note;
import dev.tasklight.trace.Signal;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedCounter;
import dev.tasklight.trace.TracedEdge;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.Window;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** A trace on disk. */
public final class StoredTrace implements Trace {
  private final RunData run;
  private final ChunkLoader loader;
  private final List<RankView> views = new ArrayList<>();
  private final Map<Integer, TracedRank> found = new LinkedHashMap<>();
  private final List<TracedRank> ranks;
  private final List<TracedThread> threads;

  private StoredTrace(RunData run, ChunkLoader loader) throws IOException {
    this.run = run;
    this.loader = loader;
    Map<Integer, ClockDomain> domains = new HashMap<>();
    for (ClockDomain domain : ClockDomain.align(run, loader)) {
      domain.ranks.forEach(rank -> domains.put(rank.rank, domain));
    }
    List<TracedThread> all = new ArrayList<>();
    for (RankData rank : run.ranks.values()) {
      ClockDomain domain = Objects.requireNonNull(domains.get(rank.rank));
      LateSpans.layOut(rank, loader);
      RankView view = new RankView(rank, domain.map, all.size());
      views.add(view);
      all.addAll(view.threads());
      found.put(rank.rank, view.describe(domain.describe(rank)));
    }
    ranks = new RankList(run.size(), found);
    threads = List.copyOf(all);
  }

  public static Trace open(Path path) throws IOException {
    RunData run = RunFinder.find(path);
    ChunkLoader loader = new ChunkLoader(run.damage);
    try {
      loader.openEarly(run);
      return new StoredTrace(run, loader);
    } catch (IOException | RuntimeException e) {
      loader.close();
      throw e;
    }
  }

  @Override
  public List<TracedRank> ranks() {
    return ranks;
  }

  @Override
  public List<TracedThread> threads() {
    return threads;
  }

  @Override
  public List<TracedTemplate> templates() {
    return run.catalog.templates.all();
  }

  @Override
  public List<TracedEdge> edges() {
    return run.catalog.edges.all();
  }

  @Override
  public List<TracedRegion> regions() {
    return run.catalog.regions.all();
  }

  @Override
  public List<TracedCounter> counters() {
    return run.catalog.counters.all();
  }

  @Override
  public Set<Measurement.Kind> measured() {
    Set<Measurement.Kind> kinds = EnumSet.allOf(Measurement.Kind.class);
    run.ranks
        .values()
        .forEach(rank -> kinds.removeIf(kind -> !rank.measured.contains(kind.name())));
    return Collections.unmodifiableSet(kinds);
  }

  @Override
  public Map<String, String> metadata() {
    Map<String, String> all = new LinkedHashMap<>();
    found.values().forEach(rank -> rank.metadata().forEach(all::putIfAbsent));
    return Collections.unmodifiableMap(all);
  }

  @Override
  public List<Note> notes() {
    return views.stream()
        .flatMap(RankView::notes)
        .sorted(Comparator.comparingLong(Note::timeNs))
        .toList();
  }

  @Override
  public List<Signal> signals() {
    return views.stream()
        .flatMap(RankView::signals)
        .sorted(Comparator.comparingLong(Signal::timeNs))
        .toList();
  }

  @Override
  public List<Damage> damage() {
    return List.copyOf(run.damage);
  }

  @Override
  public long endNs() {
    return found.values().stream().mapToLong(TracedRank::endNs).max().orElse(0);
  }

  @Override
  public void read(Window window, TraceVisitor visitor) throws IOException {
    read(window, chunk -> true, visitor);
  }

  @Override
  public void readLandmarks(TraceVisitor visitor) throws IOException {
    read(Window.ALL, chunk -> chunk.hasLandmarks, new LandmarkFilter(visitor));
  }

  @Override
  public void close() throws IOException {
    loader.close();
  }

  private void read(Window window, Predicate<ChunkRef> wanted, TraceVisitor visitor)
      throws IOException {
    List<StreamCursor.Plan> plans = new ArrayList<>();
    for (RankView view : views) {
      if (window.includesRank(view.rank())) {
        plans.addAll(view.plans(window, wanted));
      }
    }
    new EventMerge(plans, loader).visitAll(visitor);
  }
}
