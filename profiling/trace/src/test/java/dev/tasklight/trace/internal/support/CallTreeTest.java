package dev.tasklight.trace.internal.support;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CallTreeTest {
  private final CallTree<String> tree = new CallTree<>();

  @Test
  void timesAreKeptByPathAndRank() {
    for (int rank = 0; rank < 2; rank++) {
      CallTree<String>.Cursor cursor = tree.cursor(rank);
      cursor.enter("outer", 0);
      cursor.enter("inner", 10);
      cursor.leave(30 + rank);
      cursor.leave(100);
    }
    CallTree<String>.Node outer = tree.child(null, "outer");
    CallTree<String>.Node inner = tree.child(outer, "inner");
    assertThat(inner.path(name -> name)).isEqualTo("outer/inner");
    assertThat(inner.calls()).isEqualTo(2);
    assertThat(inner.inclusiveNsPerRank().getMax()).isEqualTo(21);
    assertThat(outer.exclusiveNs()).isEqualTo(159);
    assertThat(outer.exclusiveNs(1)).isEqualTo(79);
    assertThat(tree.totalNs()).isEqualTo(200);
  }

  @Test
  void siblingsAreInTheOrderOfTheirFirstCalls() {
    tree.cursor(0).enter("late", 50);
    CallTree<String>.Cursor other = tree.cursor(0);
    other.enter("early", 10);
    other.enter("inside", 60);
    assertThat(tree.depthFirst().stream().map(node -> node.name()))
        .containsExactly("early", "inside", "late");
  }

  @Test
  void anOpenSpanCountsUntilItsEndIsKnown() {
    CallTree<String>.Cursor cursor = tree.cursor(0);
    cursor.enter("open", 10);
    cursor.chargeOpenSpans(100);
    assertThat(tree.totalNs()).isEqualTo(90);
    assertThat(cursor.leave(70)).isEqualTo(60);
    assertThat(tree.totalNs()).isEqualTo(60);
  }

  @Test
  void deepNestingNeedsNoStack() {
    CallTree<String>.Cursor cursor = tree.cursor(0);
    for (int depth = 0; depth < 50_000; depth++) {
      cursor.enter("f", depth);
    }
    assertThat(tree.depthFirst()).hasSize(50_000);
  }
}
