package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AllGatherTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 7})
  void everyRankGetsCopiesOfAllValuesInRankOrder(int ranks) {
    Jobs.run(
        ranks,
        1,
        world -> {
          int[] own = {world.rank()};
          List<int[]> all = world.allGather(own, Codecs.INTS);
          own[0] = -1;
          assertThat(all.stream().map(value -> value[0]))
              .containsExactlyElementsOf(IntStream.range(0, ranks).boxed().toList());
        });
  }
}
