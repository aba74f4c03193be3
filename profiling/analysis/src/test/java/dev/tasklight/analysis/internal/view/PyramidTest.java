package dev.tasklight.analysis.internal.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.trace.Ending;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PyramidTest {
  private static final int ITEMS = 30_000;

  /** Every sixtieth is long, which makes as many as a tile keeps. */
  private static Part.Span span(long id) {
    long endNs = id + (id % 60 == 0 ? 1_000 : id % 7);
    return new Part.Span(id, Spans.Kind.REGION, "step", 0, 0, id, endNs, false, Ending.NORMAL);
  }

  @Test
  void summingATileHoldsFewOfItsItemsAndKeepsTheLongest() {
    List<WeakReference<Part.Span>> summed = new ArrayList<>();
    List<Part.Span> longest =
        Pyramid.sumKeepingLongest(
            LongStream.range(0, ITEMS).mapToObj(PyramidTest::span),
            span -> {
              summed.add(new WeakReference<>(span));
              if (summed.size() == ITEMS) {
                System.gc();
                assertThat(summed.stream().filter(each -> !each.refersTo(null)).count())
                    .isLessThan(ITEMS / 10);
              }
            });
    assertThat(summed).hasSize(ITEMS);
    assertThat(longest).hasSize(ITEMS / 60).allMatch(span -> span.id() % 60 == 0);
  }
}
