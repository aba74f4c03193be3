package dev.tasklight.analysis.internal.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.analysis.internal.store.Scratch;
import java.util.Arrays;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;

class NodeQueueTest {
  @Test
  void itAgreesWithAPriorityQueueAsItOutgrowsItsArrayAndShrinksAgain() {
    Random random = new Random(1);
    assertAgrees(random, node -> random.nextBoolean() ? random.nextInt(50) : random.nextLong());
  }

  @Test
  void itAgreesWhenMostKeysComeInOrder() {
    Random random = new Random(2);
    assertAgrees(random, node -> node / 3 - (random.nextInt(5) == 0 ? random.nextInt(2_000) : 0));
  }

  private static void assertAgrees(Random random, LongUnaryOperator keyOf) {
    PriorityQueue<long[]> expected = new PriorityQueue<>(Arrays::compare);
    try (NodeQueue queue = new NodeQueue(new Scratch())) {
      for (long node = 0; node < 20_000 || !expected.isEmpty(); node++) {
        if (node < 20_000) {
          long key = keyOf.applyAsLong(node);
          queue.add(node, key);
          expected.add(new long[] {key, node});
        }
        if (node >= 20_000 || random.nextInt(3) == 0) {
          assertThat(new long[] {queue.firstKey(), queue.removeFirst()})
              .isEqualTo(expected.remove());
        }
      }
      assertThat(queue.isEmpty()).isTrue();
    }
  }
}
