package dev.tasklight.analysis.internal.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.analysis.internal.store.Scratch;
import java.util.Arrays;
import java.util.PriorityQueue;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NodeQueueTest {
  @Test
  void itAgreesWithAPriorityQueueAsItOutgrowsItsArrayAndShrinksAgain() {
    Random random = new Random(1);
    PriorityQueue<long[]> expected = new PriorityQueue<>(Arrays::compare);
    try (NodeQueue queue = new NodeQueue(new Scratch())) {
      for (long node = 0; node < 20_000 || !expected.isEmpty(); node++) {
        if (node < 20_000) {
          long key = random.nextBoolean() ? random.nextInt(50) : random.nextLong();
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
