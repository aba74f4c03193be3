package dev.tasklight.analysis.internal.view;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Summaries of a run at every resolution, cut into tiles as a map is. A tile of level L has a fixed
 * number of bins of 2^L ns, and is the sum of two tiles of the level below. Only tiles that hold
 * many items are stored; any other is summed from its items when it is asked for. So the levels go
 * deepest where the run is densest, and no view costs more than three tiles of bounded size.
 */
final class Pyramid {
  private static final int MOST_BINS = 1024;
  private static final int FEWEST_BINS = 128;

  /** A run with many lanes gets fewer bins, to keep rows times bins near this. */
  private static final int MOST_CELLS = 1 << 18;

  /** A tile that costs no more rows than this to sum is not stored. */
  private static final int CHEAP_ROWS = 1 << 15;

  /** A tile keeps this many of its longest tasks, and as many spans. */
  private static final int MOST_ITEMS = 500;

  private static final int MOST_HELD = 3 * MOST_ITEMS;

  /** The tile that begins at {@code place} times its own length. */
  private record Address(int level, long place) {}

  /** A tile's bins, as exact sums or as a summary, and its longest items. */
  private record Tile<B>(B bins, List<Part.Task> tasks, List<Part.Span> spans) {}

  private final BlockFile file;
  private final Tables tables;
  private final int lanes;
  private final int rows;
  private final int tileBins;
  private final Map<Address, Long> positions = new ConcurrentHashMap<>();

  private Pyramid(BlockFile file, Tables tables, int lanes, int rows) {
    this.file = file;
    this.tables = tables;
    this.lanes = lanes;
    this.rows = rows;
    tileBins = Math.max(FEWEST_BINS, Math.min(MOST_BINS, Integer.highestOneBit(MOST_CELLS / rows)));
  }

  /** Writes the tiles up to a time, on all cores, and returns the directory for {@link #open}. */
  static byte[] write(BlockFile file, Tables tables, int lanes, int rows, long toNs) {
    Pyramid pyramid = new Pyramid(file, tables, lanes, rows);
    pyramid.build(new Address(pyramid.levelOf(toNs) + 1, 0));
    BlockWriter out = new BlockWriter().number(lanes).number(rows);
    pyramid.positions.forEach(
        (address, position) -> out.number(address.level).number(address.place).number(position));
    return out.toArray();
  }

  static Pyramid open(BlockFile file, Tables tables, byte[] directory) {
    BlockReader in = new BlockReader(directory);
    Pyramid pyramid = new Pyramid(file, tables, in.integer(), in.integer());
    while (in.hasMore()) {
      pyramid.positions.put(new Address(in.integer(), in.number()), in.number());
    }
    return pyramid;
  }

  /** A summary of a stretch within the run, with the longest items of its tiles. */
  Part between(long fromNs, long toNs) {
    int level = levelOf(toNs - fromNs);
    long firstBin = fromNs >> level;
    long lastBin = toNs >> level;
    List<Tile<Summary>> tiles =
        LongStream.rangeClosed(firstBin / tileBins, lastBin / tileBins)
            .parallel()
            .mapToObj(place -> tile(new Address(level, place)))
            .toList();
    Summary summary =
        Summary.join(
            tiles.stream().map(Tile::bins).toList(),
            firstBin << level,
            1L << level,
            (int) (lastBin - firstBin + 1));
    return Part.summarised(itemsOf(tiles, Tile::tasks), itemsOf(tiles, Tile::spans), summary);
  }

  /** The level at which a stretch is from one to two tiles long. */
  private int levelOf(long lengthNs) {
    return Long.SIZE - 1 - Long.numberOfLeadingZeros(Math.max(1, lengthNs / tileBins));
  }

  private long fromNs(Address tile) {
    return (tile.place * tileBins) << tile.level;
  }

  private long lastNs(Address tile) {
    return fromNs(new Address(tile.level, tile.place + 1)) - 1;
  }

  private Tile<Bins> build(Address address) {
    long cost =
        Stream.of(tables.tasks(), tables.steps(), tables.spans())
            .mapToLong(table -> table.costOfReading(fromNs(address), lastNs(address)))
            .sum();
    // A tile of many lanes is large, and worth its room only in place of still more items.
    if (cost <= Math.max(CHEAP_ROWS, rows * tileBins / 2)) {
      return sumItems(address);
    }
    Tile<Bins> tile = address.level == 0 ? sumItems(address) : sumHalves(address);
    positions.put(address, file.append(encode(tile)));
    return tile;
  }

  private Tile<Bins> sumHalves(Address address) {
    List<Tile<Bins>> halves =
        LongStream.of(2 * address.place, 2 * address.place + 1)
            .parallel()
            .mapToObj(place -> build(new Address(address.level - 1, place)))
            .toList();
    Bins bins = emptyBins(address);
    halves.forEach(half -> bins.addHalf(half.bins));
    return new Tile<>(
        bins, longest(itemsOf(halves, Tile::tasks)), longest(itemsOf(halves, Tile::spans)));
  }

  private Tile<Bins> sumItems(Address address) {
    Bins bins = emptyBins(address);
    tables.steps().overlapping(fromNs(address), lastNs(address)).forEach(bins::add);
    return new Tile<>(
        bins,
        sumKeepingLongest(
            tables.tasks().overlapping(fromNs(address), lastNs(address)),
            task -> bins.addTask(task.lane(), task.template(), task.beginNs(), task.endNs())),
        sumKeepingLongest(tables.spans().overlapping(fromNs(address), lastNs(address)), bins::add));
  }

  /** Holds few items at a time, since every core sums a tile of its own in the one heap. */
  static <T extends Part.Item> List<T> sumKeepingLongest(Stream<T> items, Consumer<T> sum) {
    List<T> held = new ArrayList<>();
    items.forEach(
        item -> {
          sum.accept(item);
          held.add(item);
          if (held.size() == MOST_HELD) {
            List<T> kept = longest(held);
            held.clear();
            held.addAll(kept);
          }
        });
    return longest(held);
  }

  private Bins emptyBins(Address address) {
    return new Bins(lanes, fromNs(address), 1L << address.level, tileBins);
  }

  /** An item that crosses from one tile into the next may be in both. */
  private static <B, T extends Part.Item> List<T> itemsOf(
      List<Tile<B>> tiles, Function<Tile<B>, List<T>> items) {
    Map<Long, T> byId = new TreeMap<>();
    tiles.forEach(tile -> items.apply(tile).forEach(item -> byId.put(item.id(), item)));
    return List.copyOf(byId.values());
  }

  private static <T extends Part.Item> List<T> longest(List<T> items) {
    LongUnaryOperator prominence =
        place -> {
          T item = items.get((int) place);
          return Part.prominence(item.ending(), item.endNs() - item.beginNs());
        };
    return LongestRows.of(LongStream.range(0, items.size()), MOST_ITEMS, prominence)
        .mapToObj(place -> items.get((int) place))
        .toList();
  }

  private byte[] encode(Tile<Bins> tile) {
    BlockWriter out = new BlockWriter();
    RowFormat<Part.Task> ofTasks = RowFormat.ofTasks(tables.placed());
    return out.list(
            tile.bins.summary().rows(),
            row ->
                out.number(row.lane()).number(row.track()).number(row.colour()).bytes(row.shares()))
        .list(tile.tasks, task -> ofTasks.writer().accept(task, out.number(task.id())))
        .list(tile.spans, span -> RowFormat.SPAN.writer().accept(span, out.number(span.id())))
        .toArray();
  }

  private Tile<Summary> tile(Address address) {
    Long position = positions.get(address);
    if (position == null) {
      Tile<Bins> summed = sumItems(address);
      return new Tile<>(summed.bins.summary(), summed.tasks, summed.spans);
    }
    BlockReader in = new BlockReader(file.read(position));
    RowFormat<Part.Task> ofTasks = RowFormat.ofTasks(tables.placed());
    List<Summary.Row> stored =
        in.list(() -> new Summary.Row(in.integer(), in.integer(), in.integer(), in.bytes()));
    return new Tile<>(
        new Summary(fromNs(address), 1L << address.level, tileBins, stored),
        in.list(() -> ofTasks.reader().read(in.number(), in)),
        in.list(() -> RowFormat.SPAN.reader().read(in.number(), in)));
  }
}
