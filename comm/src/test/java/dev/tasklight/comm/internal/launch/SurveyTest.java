package dev.tasklight.comm.internal.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Counts the words that a rank looks up as it starts. */
class SurveyTest {
  private int lookUps;

  /** Ends a rank's vote at a round for which not all ranks have given their words yet. */
  private static final class NotYet extends IOException {
    private static final long serialVersionUID = 1;
  }

  @ParameterizedTest
  @CsvSource({"1,0,0", "2,1,1", "32,31,31", "33,7,32", "100,99,34", "1000,500,62", "1100,3,63"})
  void everyRankLearnsWhoObjectsFirst(int ranks, int first, int mostLookUps) {
    assertThat(vote(ranks, first, mostLookUps)).containsOnly(OptionalInt.of(first));
    assertThat(vote(ranks, -1, mostLookUps)).containsOnly(OptionalInt.empty());
  }

  @ParameterizedTest
  @CsvSource({"100,4", "1000,4", "10000,4", "1024,64"})
  void theRanksOfAHostAreFoundAmongTheNearest(int ranks, int perHost) throws IOException {
    for (int rank : new int[] {0, 1, perHost - 1, perHost, ranks - 1}) {
      assertThat(masks(rank, ranks, peer -> peer / perHost, OptionalInt.of(perHost)))
          .hasSize(perHost);
      assertThat(lookUps).isLessThanOrEqualTo(2 * perHost);
    }
  }

  @ParameterizedTest
  @CsvSource({"4,12,3", "4,12,", "1,12,3", "12,12,3"})
  void allAreFoundWhereRanksAreDealtInTurnOrTheLauncherMiscounts(
      int hosts, int ranks, Integer counted) throws IOException {
    OptionalInt count = counted == null ? OptionalInt.empty() : OptionalInt.of(counted);
    for (int rank = 0; rank < ranks; rank++) {
      assertThat(masks(rank, ranks, peer -> peer % hosts, count))
          .hasSize(ranks / hosts)
          .doesNotHaveDuplicates();
    }
  }

  /** Replays every rank's vote until all rounds have all their words. The last rank objects too. */
  private List<OptionalInt> vote(int ranks, int first, int mostLookUps) {
    List<List<String>> rounds = new ArrayList<>();
    List<OptionalInt> results = new ArrayList<>();
    while (results.isEmpty()) {
      List<String> next = new ArrayList<>();
      for (int rank = 0; rank < ranks; rank++) {
        var earlier = rounds.iterator();
        Launch.AllGather exchange =
            word -> {
              if (!earlier.hasNext()) {
                next.add(word);
                throw new NotYet();
              }
              return counting(ranks, earlier.next()::get);
            };
        lookUps = 0;
        try {
          boolean objects = first >= 0 && (rank == first || rank == ranks - 1);
          results.add(new Survey(exchange, rank).firstToObject(objects));
        } catch (IOException e) {
          assertThat(e).isInstanceOf(NotYet.class);
        }
        assertThat(lookUps).isLessThanOrEqualTo(mostLookUps);
      }
      rounds.add(next);
    }
    assertThat(results).hasSize(ranks);
    return results;
  }

  private List<BitSet> masks(int rank, int ranks, IntUnaryOperator hostOf, OptionalInt counted)
      throws IOException {
    lookUps = 0;
    Launch.AllGather exchange = word -> counting(ranks, peer -> seat(peer, hostOf).toWord());
    return new Survey(exchange, rank).masksOnHost(seat(rank, hostOf), counted);
  }

  private static Seat seat(int rank, IntUnaryOperator hostOf) {
    BitSet cores = new BitSet();
    cores.set(rank % 64);
    return new Seat("%016d".formatted(hostOf.applyAsInt(rank)), cores);
  }

  private List<String> counting(int ranks, FetchedWords.Store store) {
    return new FetchedWords(
        ranks,
        rank -> {
          lookUps++;
          return store.lookUp(rank);
        });
  }
}
