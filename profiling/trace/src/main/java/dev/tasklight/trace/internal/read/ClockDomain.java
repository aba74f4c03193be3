package dev.tasklight.trace.internal.read;

import dev.tasklight.trace.TraceException;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.internal.clock.ClockFit;
import dev.tasklight.trace.internal.clock.ClockMap;
import dev.tasklight.trace.internal.clock.Probe;
import dev.tasklight.trace.internal.format.BlockType;
import dev.tasklight.trace.internal.format.Blocks;
import dev.tasklight.trace.internal.format.FieldReader;
import dev.tasklight.trace.internal.format.FieldWriter;
import dev.tasklight.trace.internal.format.MalformedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The ranks that read one clock, and that clock's map to the time of the trace. */
public final class ClockDomain {
  /** All that can be assumed of two wall clocks, when a rank died before its first probe. */
  private static final long WALL_CLOCK_ERROR_NS = 1_000_000_000;

  private static final int LIFTS_PER_BLOCK = 1 << 16;

  final List<RankData> ranks = new ArrayList<>();
  ClockFit fit = new ClockFit(0, 0, 0, 0);
  ClockMap map = ClockMap.identity();

  /** Groups the ranks of a run, and gives each group its map: the stored one, if there is one. */
  public static List<ClockDomain> align(RunData run, ChunkLoader loader) throws IOException {
    Map<String, ClockDomain> byId = new LinkedHashMap<>();
    for (RankData rank : run.ranks.values()) {
      String id = rank.clockId.isEmpty() ? "rank " + rank.rank : rank.clockId;
      byId.computeIfAbsent(id, unused -> new ClockDomain()).ranks.add(rank);
    }
    List<ClockDomain> domains = List.copyOf(byId.values());
    fitAll(domains);
    if (!restore(domains, run)) {
      domains.forEach(domain -> domain.map = domain.fit.toMap());
      if (domains.size() > 1) {
        CausalRepair.run(domains, loader);
      }
      long originNs = domains.stream().mapToLong(d -> d.map.map(d.startNs())).min().orElse(0);
      domains.forEach(domain -> domain.map.shift(-originNs));
      for (ClockDomain domain : domains) {
        if (!domain.isInRange()) {
          throw new TraceException(run.source + ": the clocks of its ranks are decades apart");
        }
      }
    }
    return domains;
  }

  TracedRank.Clock describe(RankData rank) {
    long aheadNs = rank.startNs - fit.toMap().map(rank.startNs);
    double driftPpm = (1 / (1 + fit.slope()) - 1) * 1e6;
    return new TracedRank.Clock(
        aheadNs, driftPpm, fit.uncertaintyNs(), map.lifts(), map.largestLiftNs());
  }

  /** The map as blocks, under its lowest rank. Each repeats the line and adds some lifts. */
  public List<byte[]> toBlocks(long run) {
    List<byte[]> blocks = new ArrayList<>();
    for (int from = 0; from == 0 || from < map.lifts(); from += LIFTS_PER_BLOCK) {
      FieldWriter out = map.writeLine(new FieldWriter()).unsigned(map.lifts());
      map.writeLifts(out, from, Math.min(map.lifts(), from + LIFTS_PER_BLOCK));
      blocks.add(Blocks.block(BlockType.CLOCK, run, ranks.get(0).rank, out.toArray()));
    }
    return blocks;
  }

  private static void fitAll(List<ClockDomain> domains) {
    ClockDomain first = domains.get(0);
    boolean firstIsRankZero = first.ranks.get(0).rank == 0;
    for (ClockDomain domain : domains) {
      List<Probe> probes = domain.probes();
      long startNs = domain.startNs();
      if (!probes.isEmpty() && !(domain == first && firstIsRankZero)) {
        domain.fit = ClockFit.of(probes, startNs, domain.endNs());
      } else if (domain != first) {
        long onFirstNs = startNs + guessLagNs(domain.ranks.get(0), first.ranks.get(0));
        long offsetNs = first.fit.toMap().map(onFirstNs) - startNs;
        domain.fit = new ClockFit(startNs, offsetNs, 0, WALL_CLOCK_ERROR_NS);
      }
    }
  }

  /** How far a clock that was never probed is behind another. */
  private static long guessLagNs(RankData rank, RankData other) {
    if (rank.ranks > 0 && other.ranks > 0) {
      return rank.epochNs - other.epochNs;
    }
    // The block with the wall clock is lost. Assume that the ranks ended together, or, if their
    // ends are that close already, that they share a clock.
    long lagNs = other.endNs() - rank.endNs();
    return Math.abs((double) lagNs) < WALL_CLOCK_ERROR_NS ? 0 : lagNs;
  }

  /** Takes the maps from a merged file. False if any is not whole, so that all are made anew. */
  private static boolean restore(List<ClockDomain> domains, RunData run) {
    Map<Integer, ClockMap> maps = new HashMap<>();
    Set<Integer> whole = new HashSet<>();
    try {
      for (byte[] block : run.clockBlocks) {
        int rank = Blocks.wrap(block).getInt(Blocks.RANK);
        FieldReader in = Blocks.payload(block);
        ClockMap line = ClockMap.readLine(in);
        ClockMap map = maps.computeIfAbsent(rank, unused -> line);
        int lifts = in.id();
        map.readLifts(in);
        if (map.lifts() == lifts) {
          whole.add(rank);
        }
      }
    } catch (MalformedException e) {
      return false;
    }
    if (!domains.stream().allMatch(domain -> whole.contains(domain.ranks.get(0).rank))) {
      return false;
    }
    domains.forEach(d -> d.map = Objects.requireNonNull(maps.get(d.ranks.get(0).rank)));
    return domains.stream().allMatch(ClockDomain::isInRange);
  }

  private boolean isInRange() {
    long fromNs = map.map(startNs());
    long toNs = map.map(endNs());
    return 0 <= fromNs && fromNs <= toNs && toNs <= StreamCursor.MAX_TIME_NS;
  }

  private long endNs() {
    return ranks.stream().mapToLong(RankData::endNs).max().orElse(0);
  }

  private List<Probe> probes() {
    return ranks.stream().flatMap(rank -> rank.probes.stream()).toList();
  }

  private long startNs() {
    return ranks.stream().mapToLong(rank -> rank.startNs).min().orElse(0);
  }
}
