package dev.tasklight.trace.internal.read;

import dev.tasklight.trace.Damage;
import dev.tasklight.trace.TraceException;
import dev.tasklight.trace.internal.format.BlockType;
import dev.tasklight.trace.internal.format.Blocks;
import dev.tasklight.trace.internal.format.Catalog;
import dev.tasklight.trace.internal.format.FieldReader;
import dev.tasklight.trace.internal.format.MalformedException;
import dev.tasklight.trace.internal.format.SourceBits;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** All that was found of a run in its files, but for the events inside the chunks. */
public final class RunData implements BlockListener {
  public final Path source;
  final Catalog catalog = new Catalog();
  public final TreeMap<Integer, RankData> ranks = new TreeMap<>();
  public final Set<Damage> damage = new LinkedHashSet<>();

  /** The clock blocks of a merged file. */
  final List<byte[]> clockBlocks = new ArrayList<>();

  /** The ranks whose rings were found, which still hold what a torn write did not finish. */
  final Set<Integer> ranksWithRings = new HashSet<>();

  public long id;
  boolean sawEnd;
  private @Nullable Path firstFile;

  public RunData(Path source) {
    this.source = source;
  }

  void checkRun(long run, Path file) throws TraceException {
    if (firstFile == null) {
      firstFile = file;
      id = run;
    } else if (run != id) {
      throw new TraceException(
          file + " and " + firstFile + " are from different runs; move one of them away");
    }
  }

  @Override
  public void add(ChunkRef chunk) {
    rank(chunk.rank).add(chunk);
  }

  @Override
  public void accept(BlockType type, byte[] block) {
    int rank = Blocks.wrap(block).getInt(Blocks.RANK);
    FieldReader in = Blocks.payload(block);
    switch (type) {
      case CLOCK -> clockBlocks.add(block);
      case DAMAGE -> damage.add(new Damage(in.text(), rank, in.text()));
      case END -> sawEnd = true;
      case RING -> {}
      default -> {
        if (type != BlockType.UNKNOWN || rank != -1) {
          rank(rank).accept(type, block);
        }
      }
    }
  }

  /** The size of the job. */
  int size() {
    return ranks.values().stream().mapToInt(r -> Math.max(r.ranks, r.rank + 1)).max().orElse(0);
  }

  /** Whether every rank closed, and nothing is known to be damaged. */
  public boolean isFinal() {
    return damage.isEmpty()
        && ranks.size() == size()
        && ranks.values().stream().allMatch(rank -> rank.closed);
  }

  /**
   * Whether something would be lost if another reading of the same run took the place of this one.
   * A later one may have fewer events, since {@code keep=last} drops old ones on purpose.
   */
  public boolean holdsMoreThan(RunData other) {
    if (id != other.id || other.isFinal()) {
      return false;
    }
    for (RankData mine : ranks.values()) {
      RankData theirs = other.ranks.get(mine.rank);
      if (theirs == null || mine.endNs() > theirs.endNs()) {
        return true;
      }
      boolean lossIsExplained = other.damage.isEmpty() || !theirs.gaps.isEmpty();
      boolean movedOn = theirs.endNs() > mine.endNs() && lossIsExplained;
      if (!movedOn && mine.records() > theirs.records()) {
        return true;
      }
    }
    return false;
  }

  /** Called when all files have been scanned. */
  public RunData finish() throws TraceException {
    ranks.values().removeIf(rank -> !rank.isPresent());
    if (ranks.isEmpty()) {
      Damage first = damage.stream().findFirst().orElse(null);
      throw new TraceException(
          first == null ? source + " holds no trace" : first.file() + ": " + first.description());
    }
    int size = size();
    for (RankData rank : ranks.values()) {
      rank.definitions.setRanks(size);
      if (rank.ranks == 0 && damage.stream().noneMatch(known -> known.rank() == rank.rank)) {
        String what = "the main file of rank " + rank.rank + " is missing, or its start is";
        damage.add(new Damage(source.toString(), rank.rank, what));
      }
      Set<String> stated = damageOf(rank);
      for (StreamData stream : rank.streams.values()) {
        long missing = stream.missingChunks(!rank.gaps.isEmpty());
        String what =
            ("rank " + rank.rank + ", stream " + stream.stream + ": ")
                + (missing == 1 ? "1 chunk is missing" : missing + " chunks are missing");
        if (missing > 0 && !stated.contains(what)) {
          damage.add(new Damage(source.toString(), rank.rank, what));
        }
      }
    }
    return this;
  }

  private Set<String> damageOf(RankData rank) {
    return damage.stream()
        .filter(known -> known.rank() == rank.rank)
        .map(Damage::description)
        .collect(Collectors.toSet());
  }

  private RankData rank(int rank) {
    if (rank < 0 || rank > SourceBits.MAX_ORIGIN) {
      throw new MalformedException("there is no rank " + rank);
    }
    return ranks.computeIfAbsent(rank, r -> new RankData(r, catalog));
  }
}
