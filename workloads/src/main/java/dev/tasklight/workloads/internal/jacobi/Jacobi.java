package dev.tasklight.workloads.internal.jacobi;

import dev.tasklight.Codecs;
import dev.tasklight.Gate;
import dev.tasklight.Graph;
import dev.tasklight.Run;
import dev.tasklight.World;
import dev.tasklight.profile.Loop;
import dev.tasklight.workloads.internal.harness.Between;
import dev.tasklight.workloads.internal.harness.Memory;
import dev.tasklight.workloads.internal.harness.Program;
import dev.tasklight.workloads.internal.harness.Results;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.DoubleAccumulator;
import java.util.function.ToIntFunction;
import picocli.CommandLine.Option;

/**
 * Each SWEEP task relaxes one tile, then sends the tile to its next sweep and its borders to its
 * neighbours'. Tiles run ahead of each other freely, up to a gate that opens a batch of sweeps at a
 * time. Between batches the ranks agree on the residual: a maximum, which no order of arrival
 * changes, so the result does not depend on the ranks or on the tiling.
 */
public final class Jacobi implements Program {
  /** Sweeps count from 1. */
  record Key(int sweep, int i, int j) {}

  private static final Loop BATCHES = Loop.named("batch of sweeps");

  @Option(names = "--n")
  @Between(min = 1, max = 1_000_000)
  private int n = 64;

  @Option(names = "--tile")
  @Between(min = 1, max = 16_384)
  private int tile = 16;

  @Option(names = "--tolerance")
  @Between(min = 1e-13, max = 1)
  private double tolerance = 1e-6;

  @Option(names = "--check-every")
  @Between(min = 1, max = 1_000_000)
  private int batch = 50;

  private int tiles;
  private final DoubleAccumulator localResidual = new DoubleAccumulator(Math::max, 0);
  private final DoubleAccumulator localError = new DoubleAccumulator(Math::max, 0);

  @Override
  public void load(World world) {
    tiles = (n + tile - 1) / tile;
    double bytesPerTile = Double.BYTES * Math.pow(Math.min(n, tile) + 4, 2) + 500;
    double ownTiles = Math.ceil((double) tiles / world.ranks()) * tiles;
    Memory.require(ownTiles * bytesPerTile, "a grid of " + n + " x " + n, "use more ranks");
  }

  @Override
  public Results run(World world) {
    ToIntFunction<Key> strips = k -> (int) ((long) k.i() * world.ranks() / tiles);
    Graph g = world.graph("jacobi");
    Gate gate = g.gate("checked");
    var sweep = g.template("SWEEP", Key.class).keymap(strips).constrain(gate, Key::sweep);
    var own = sweep.takes("patch", Codecs.record(Patch.class));
    var halos = sweep.gathers("halos", Codecs.DOUBLES, k -> k.sweep() == 1 ? 0 : open(k).size());
    var toSelf = sweep.edgeTo(own);
    var toNeighbour = sweep.edgeTo(halos);

    sweep.body(
        (k, t) -> {
          Patch patch = own.get(t);
          relax(k, patch, halos.get(t));
          for (Side side : open(k)) {
            Key next = new Key(k.sweep() + 1, k.i() + side.di, k.j() + side.dj);
            toNeighbour.send(t, next, open(next).indexOf(side.opposite()), patch.border(side));
          }
          toSelf.send(t, new Key(k.sweep() + 1, k.i(), k.j()), patch);
        });

    try (Run run = g.start()) {
      world.barrier();
      long beginNs = System.nanoTime();
      for (int i = 0; i < tiles; i++) {
        for (int j = 0; j < tiles && strips.applyAsInt(new Key(1, i, j)) == world.rank(); j++) {
          run.seed(own, new Key(1, i, j), Patch.initial(n, tile, i, j));
        }
      }
      return iterate(world, run, gate, beginNs);
    }
  }

  private void relax(Key k, Patch patch, List<double[]> halos) {
    List<Side> sides = open(k);
    for (int slot = 0; slot < halos.size(); slot++) {
      patch.setGhosts(sides.get(slot), halos.get(slot));
    }
    double change = patch.relax();
    if (k.sweep() % batch == 0) {
      localResidual.accumulate(change);
      localError.accumulate(patch.error());
    }
  }

  private Results iterate(World world, Run run, Gate gate, long beginNs) {
    long sweeps = 0;
    double residual;
    double ownError;
    do {
      try (var span = BATCHES.iteration(sweeps / batch)) {
        sweeps += batch;
        gate.release(sweeps);
        run.quiesce();
      }
      ownError = localError.getThenReset();
      residual = world.allReduce(localResidual.getThenReset(), Codecs.DOUBLE, Math::max);
    } while (residual > tolerance);
    run.cancel(); // The next sweep is waiting at the gate.
    long elapsedNs = System.nanoTime() - beginNs;

    double error = world.allReduce(ownError, Codecs.DOUBLE, Math::max);
    // By the discrete maximum principle, with an allowance for rounding.
    double errorBound = (residual + 1e-15) * (n + 1.0) * (n + 1.0) / 2;
    return Results.of(world, run, elapsedNs)
        .put("iterations", sweeps)
        .put("residual", residual)
        .put("error", error)
        .requireTasks(sweeps * tiles * tiles)
        .require(error <= errorBound, "the error is larger than the residual allows");
  }

  /** The sides that have a neighbour, in the order of the halos' slots. */
  private List<Side> open(Key k) {
    List<Side> sides = new ArrayList<>(Side.ALL.size());
    for (Side side : Side.ALL) {
      int i = k.i() + side.di;
      int j = k.j() + side.dj;
      if (i >= 0 && i < tiles && j >= 0 && j < tiles) {
        sides.add(side);
      }
    }
    return sides;
  }
}
