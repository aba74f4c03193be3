package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A Haar transform of an adaptively sampled function, and its inverse, as three sub-graphs. */
class AdaptiveTreeTest {
  record Cell(int level, long index) {
    static final Cell ROOT = new Cell(0, 0);

    Cell child(int side) {
      return new Cell(level + 1, 2 * index + side);
    }

    Cell parent() {
      return new Cell(level - 1, index / 2);
    }

    double sample(double offset) {
      return Math.exp(-200 * Math.pow((index + offset) / (1L << level) - 0.3, 2));
    }
  }

  /** Half the difference between a cell's children; a leaf has none. */
  record Wavelet(Double difference) {}

  private static final Codec<Wavelet> WAVELET = Codecs.record(Wavelet.class);

  record Projection(Template<Cell> start, Output<Cell, Double> leaves) {}

  record Compression(
      Target<Cell, Double> leaves, Output<Cell, Double> mean, Output<Cell, Wavelet> wavelets) {}

  record Reconstruction(
      Target<Cell, Double> mean, Target<Cell, Wavelet> wavelets, Output<Cell, Double> leaves) {}

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void reconstructingACompressedTreeTwiceOverGivesItsLeavesBack(int ranks) {
    Jobs.run(
        ranks,
        2,
        world -> {
          Graph g = world.graph("haar");
          var before = g.sink("before", Cell.class, Codecs.DOUBLE);
          var after = g.sink("after", Cell.class, Codecs.DOUBLE);
          Projection projection = project(g.scope("project"));
          g.connect(projection.leaves(), before);
          g.connect(
              roundTrip(g.scope("second"), roundTrip(g.scope("first"), projection.leaves())),
              after);
          assertThat(g.toDot()).contains("first/compress/merge", "second/reconstruct/split");

          try (Run run = g.start()) {
            if (world.rank() == 0) {
              run.invoke(projection.start(), Cell.ROOT);
            }
            run.fence();
            Map<Cell, Double> original = run.gather(before, 0);
            Map<Cell, Double> restored = run.gather(after, 0);
            if (world.rank() == 0) {
              assertThat(original.keySet().stream().map(Cell::level).distinct())
                  .hasSizeGreaterThan(4);
              assertThat(restored).containsOnlyKeys(original.keySet());
              original.forEach(
                  (cell, value) -> assertThat(restored.get(cell)).isCloseTo(value, within(1e-14)));
            }
          }
        });
  }

  private static Output<Cell, Double> roundTrip(Scope scope, Output<Cell, Double> leaves) {
    Compression compression = compress(scope.scope("compress"));
    Reconstruction reconstruction = reconstruct(scope.scope("reconstruct"));
    scope.connect(leaves, compression.leaves());
    scope.connect(compression.mean(), reconstruction.mean());
    scope.connect(compression.wavelets(), reconstruction.wavelets());
    return reconstruction.leaves();
  }

  private static Projection project(Scope scope) {
    var start = scope.template("start", Cell.class);
    var refine = scope.template("refine", Cell.class);
    var go = refine.awaits("go");
    var first = start.edgeTo(go);
    var deeper = refine.edgeTo(go);
    var leaves = refine.output("leaves", Cell.class, Codecs.DOUBLE);
    start.body((cell, t) -> first.signal(t, cell));
    refine.body(
        (cell, t) -> {
          if (cell.level() < 3 || Math.abs(cell.sample(0) - cell.sample(1)) > 0.01) {
            deeper.signal(t, cell.child(0));
            deeper.signal(t, cell.child(1));
          } else {
            leaves.send(t, cell, cell.sample(0.5));
          }
        });
    return new Projection(start, leaves);
  }

  private static Compression compress(Scope scope) {
    var leaves = scope.port("leaves", Cell.class, Codecs.DOUBLE);
    var wavelets = scope.port("wavelets", Cell.class, WAVELET);
    var rise = scope.template("rise", Cell.class);
    var mark = scope.template("mark", Cell.class);
    var merge = scope.template("merge", Cell.class);
    var value = rise.reads("value", Codecs.DOUBLE);
    var halves = merge.gathers("halves", Codecs.DOUBLE, cell -> 2);
    scope.connect(leaves, value);
    scope.connect(leaves, mark.reads("leaf", Codecs.DOUBLE));
    var toParent = rise.edgeTo(halves);
    var mean = rise.output("mean", Cell.class, Codecs.DOUBLE);
    var merged = merge.edgeTo(value);
    var ofLeaf = mark.edgeTo(wavelets);
    var ofInner = merge.edgeTo(wavelets);
    rise.body(
        (cell, t) -> {
          if (cell.equals(Cell.ROOT)) {
            mean.send(t, cell, value.get(t));
          } else {
            toParent.send(t, cell.parent(), (int) (cell.index() % 2), value.get(t));
          }
        });
    mark.body((cell, t) -> ofLeaf.send(t, cell, new Wavelet(null)));
    merge.body(
        (cell, t) -> {
          List<Double> pair = halves.get(t);
          merged.send(t, cell, (pair.get(0) + pair.get(1)) / 2);
          ofInner.send(t, cell, new Wavelet((pair.get(0) - pair.get(1)) / 2));
        });
    return new Compression(leaves, mean, wavelets);
  }

  private static Reconstruction reconstruct(Scope scope) {
    var split = scope.template("split", Cell.class);
    var mean = split.reads("mean", Codecs.DOUBLE);
    var wavelet = split.reads("wavelet", WAVELET);
    var toChild = split.edgeTo(mean);
    var leaves = split.output("leaves", Cell.class, Codecs.DOUBLE);
    split.body(
        (cell, t) -> {
          Double difference = wavelet.get(t).difference();
          if (difference == null) {
            leaves.send(t, cell, mean.get(t));
          } else {
            toChild.send(t, cell.child(0), mean.get(t) + difference);
            toChild.send(t, cell.child(1), mean.get(t) - difference);
          }
        });
    return new Reconstruction(mean, wavelet, leaves);
  }
}
