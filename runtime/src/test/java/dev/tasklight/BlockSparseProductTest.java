package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.Jobs.Ij;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** C = A B on sparse blocks, where a gate lets each rank work on one value of k at a time. */
class BlockSparseProductTest {
  record Ijk(int i, int j, int k) {}

  private static final int BLOCKS = 8;
  private static final int SIZE = 4;

  private final Map<Ij, double[]> left = randomMatrix(1);
  private final Map<Ij, double[]> right = randomMatrix(2);
  private final List<Ijk> products =
      left.keySet().stream()
          .flatMap(
              a ->
                  right.keySet().stream()
                      .filter(b -> b.i() == a.j())
                      .map(b -> new Ijk(a.i(), b.j(), a.j())))
          .toList();

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void theProductIsRightAndEachRankTakesItsStepsInOrder(int ranks) {
    Map<Ij, double[]> expected = new HashMap<>();
    for (Ijk p : products) {
      double[] term = multiply(left.get(new Ij(p.i(), p.k())), right.get(new Ij(p.k(), p.j())));
      expected.merge(new Ij(p.i(), p.j()), term, BlockSparseProductTest::add);
    }
    Jobs.run(
        ranks,
        2,
        world -> {
          List<Integer> steps = new CopyOnWriteArrayList<>();
          Map<Ij, double[]> product = multiplyAcrossRanks(world, steps);
          assertThat(steps).isNotEmpty().isSorted();
          if (world.rank() == 0) {
            assertThat(product).containsOnlyKeys(expected.keySet());
            expected.forEach((key, block) -> assertThat(product.get(key)).isEqualTo(block));
          }
        });
  }

  private Map<Ij, double[]> multiplyAcrossRanks(World world, List<Integer> steps) {
    ToIntFunction<Ijk> owner = p -> (p.i() + p.j()) % world.ranks();
    Graph g = world.graph("product");
    Gate gate = g.gate("k");
    var spread = g.template("spread", Ij.class);
    var multiply = g.template("multiply", Ijk.class).keymap(owner).constrain(gate, Ijk::k);
    var sum = g.template("sum", Ij.class);
    var result = g.sink("C", Ij.class, Codecs.DOUBLES);
    var block = spread.takes("A", Codecs.DOUBLES);
    var a = multiply.reads("A", Codecs.DOUBLES);
    var b =
        multiply.pulls(
            "B", Codecs.DOUBLES, p -> p.k() % world.ranks(), p -> right.get(new Ij(p.k(), p.j())));
    var terms =
        sum.reduces(
            "terms",
            Codecs.DOUBLES,
            BlockSparseProductTest::add,
            c -> where(p -> p.i() == c.i() && p.j() == c.j()).size());
    var toMultiply = spread.edgeTo(a);
    var toSum = multiply.edgeTo(terms);
    var toResult = sum.edgeTo(result);

    TreeMap<Integer, Integer> leftInStep = new TreeMap<>(Map.of(BLOCKS, 1));
    where(p -> owner.applyAsInt(p) == world.rank())
        .forEach(p -> leftInStep.merge(p.k(), 1, Integer::sum));
    spread.body(
        (k, t) ->
            toMultiply.broadcast(t, where(p -> p.i() == k.i() && p.k() == k.j()), block.get(t)));
    multiply.body(
        (p, t) -> {
          steps.add(p.k());
          toSum.send(t, new Ij(p.i(), p.j()), multiply(a.get(t), b.get(t)));
          synchronized (leftInStep) {
            leftInStep.computeIfPresent(p.k(), (k, count) -> count == 1 ? null : count - 1);
            gate.release(leftInStep.firstKey());
          }
        });
    sum.body((k, t) -> toResult.send(t, k, terms.get(t)));

    gate.release(leftInStep.firstKey());
    try (Run run = g.start()) {
      if (world.rank() == 0) {
        left.forEach((key, value) -> run.seed(block, key, value));
      }
      run.fence();
      return run.gather(result, 0);
    }
  }

  private List<Ijk> where(Predicate<Ijk> test) {
    return products.stream().filter(test).toList();
  }

  /** Small whole numbers, so that sums are exact in any order. */
  private static Map<Ij, double[]> randomMatrix(long seed) {
    Random random = new Random(seed);
    Map<Ij, double[]> matrix = new HashMap<>();
    for (int at = 0; at < BLOCKS * BLOCKS; at++) {
      if (random.nextInt(3) == 0) {
        matrix.put(
            new Ij(at / BLOCKS, at % BLOCKS),
            random.ints(SIZE * SIZE, 1, 9).asDoubleStream().toArray());
      }
    }
    return matrix;
  }

  private static double[] multiply(double[] a, double[] b) {
    double[] c = new double[SIZE * SIZE];
    Arrays.setAll(
        c,
        at ->
            IntStream.range(0, SIZE)
                .mapToDouble(k -> a[at / SIZE * SIZE + k] * b[k * SIZE + at % SIZE])
                .sum());
    return c;
  }

  private static double[] add(double[] sum, double[] term) {
    Arrays.setAll(sum, at -> sum[at] + term[at]);
    return sum;
  }
}
