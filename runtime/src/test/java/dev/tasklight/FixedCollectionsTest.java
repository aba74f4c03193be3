package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The owner of a value can change its collections, whichever rank it came from. */
class FixedCollectionsTest {
  record Node(double[] data, Optional<Set<String>> tags, List<Node> children) {}

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aFoldAddsToTheListsInItsFirstValue(int ranks) {
    Jobs.run(
        ranks,
        1,
        world -> {
          Graph g = world.graph("g");
          var source = g.longTemplate("source").keymap(k -> (int) (k % ranks));
          Sink<Integer, Map<String, List<Long>>> sink =
              g.sink(
                  "all",
                  Integer.class,
                  Codecs.map(Codecs.STRING, Codecs.list(Codecs.LONG)),
                  (a, b) -> {
                    b.forEach((word, keys) -> a.merge(word, keys, FixedCollectionsTest::addAll));
                    return a;
                  });
          var edge = source.edgeTo(sink);
          source.body((k, t) -> edge.send(t, 0, Map.of("word " + k % 2, List.of(k))));
          try (Run run = g.start()) {
            for (long k = 0; k < 4 && world.rank() == 0; k++) {
              run.invoke(source, k);
            }
            run.fence();
            for (Map<String, List<Long>> all : run.gather(sink, 0).values()) {
              assertThat(all.get("word 0")).containsExactlyInAnyOrder(0L, 2L);
              assertThat(all.get("word 1")).containsExactlyInAnyOrder(1L, 3L);
            }
          }
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aTakerChangesCollectionsAtAnyDepth(int ranks) {
    Node leaf = new Node(new double[1], Optional.of(Set.of("a")), List.of());
    Node root = new Node(new double[1], Optional.empty(), Arrays.asList(leaf));
    Node taken =
        take(
            ranks,
            root,
            node -> {
              node.children.get(0).tags.orElseThrow().add("b");
              node.children.get(0).children.clear();
              node.children.add(null);
            });
    assertThat(taken.children).hasSize(2);
    assertThat(taken.children.get(0).tags).contains(Set.of("a", "b"));
  }

  @Test
  void theRestOfTheValueStillMovesWithoutACopy() {
    Node sent = new Node(new double[1], Optional.empty(), List.of());
    assertThat(take(1, sent, node -> node.children.clear()).data).isSameAs(sent.data);
  }

  /** A fixed list whose class is public, as some libraries have them. */
  public static final class Digits extends AbstractList<Integer> {
    @Override
    public Integer get(int index) {
      return index;
    }

    @Override
    public int size() {
      return 10;
    }
  }

  @Test
  void aTakerChangesAFixedListOfTheProgramsOwn() {
    assertThat(take(1, Codecs.list(Codecs.INT), new Digits(), list -> list.add(10))).hasSize(11);
  }

  @Test
  void aSetThatTellsEqualElementsApartLosesNone() {
    Set<String> words = Collections.newSetFromMap(new IdentityHashMap<>());
    words.add("a");
    words.add(String.valueOf(new char[] {'a'}));
    assertThat(take(1, Codecs.set(Codecs.STRING), words, set -> {})).hasSize(2);
  }

  private static Node take(int ranks, Node sent, Consumer<Node> change) {
    return take(ranks, Codecs.record(Node.class), sent, change);
  }

  private static <V> V take(int ranks, Codec<V> codec, V sent, Consumer<V> change) {
    AtomicReference<V> taken = new AtomicReference<>();
    Jobs.run(
        ranks,
        1,
        world -> {
          Graph g = world.graph("g");
          var source = g.longTemplate("source");
          var taker = g.longTemplate("taker").keymap(k -> ranks - 1);
          var in = taker.takes("in", codec);
          var edge = source.edgeTo(in);
          source.body((k, t) -> edge.send(t, 0, sent));
          taker.body(
              (k, t) -> {
                change.accept(in.get(t));
                taken.set(in.get(t));
              });
          Jobs.fromOneTask(world, g, source);
        });
    return taken.get();
  }

  private static List<Long> addAll(List<Long> keys, List<Long> more) {
    keys.addAll(more);
    return keys;
  }
}
