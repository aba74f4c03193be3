package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.Jobs.Ij;
import dev.tasklight.trace.Note;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StuckGraphTest {
  record Mk(int m, int k) {}

  @Test
  void everyRankAndTheTraceNameTheRootCauseFirst(@TempDir Path out) throws IOException {
    Set<String> messages = ConcurrentHashMap.newKeySet();
    World.inProcess(
        3,
        new String[] {Traced.option(out)},
        world -> {
          Graph g = world.graph("cholesky");
          var syrk = g.template("SYRK", Mk.class).keymap(k -> 0);
          var trsm = g.template("TRSM", Mk.class).keymap(k -> 2);
          var potrf = g.longTemplate("POTRF");
          var toSyrk = trsm.edgeTo(syrk.reads("Lmk", Codecs.LONG));
          var diagonal = syrk.takes("Amm", Codecs.LONG);
          var panel = trsm.takes("Amk", Codecs.LONG);
          var toTrsm = potrf.edgeTo(trsm.reads("Lkk", Codecs.LONG));
          potrf.body((k, t) -> toTrsm.send(t, new Mk(2, 1), 0L));
          trsm.body((k, t) -> toSyrk.send(t, k, 0L));
          syrk.body((k, t) -> {});
          assertThatThrownBy(
                  () ->
                      Jobs.seedAndFence(
                          world,
                          g,
                          run -> {
                            run.invoke(potrf, 1);
                            for (Mk key : List.of(new Mk(2, 1), new Mk(3, 1))) {
                              run.seed(panel, key, 0L);
                              run.seed(diagonal, key, 0L);
                            }
                          }))
              .isInstanceOfSatisfying(GraphStuckException.class, e -> messages.add(e.getMessage()));
        });
    String report =
        """
        graph 'cholesky' is stuck: 2 tasks can never run. Likely causes come first.
          TRSM Mk[m=3, k=1] on rank 2 never received 'Lkk' (fed by POTRF)
          SYRK Mk[m=3, k=1] on rank 0 never received 'Lmk' (fed by TRSM)""";
    assertThat(messages).containsExactly(report);
    assertThat(Traced.read(out).notes).extracting(Note::text).containsExactly(report);
  }

  @Test
  void itSaysHowFarEachKindOfInputGot() {
    World.Main program =
        world -> {
          Graph g = world.graph("g");
          Gate gate = g.gate("door");
          var all = g.longTemplate("all");
          var counted = all.reduces("counted", Codecs.LONG, Long::sum, k -> 5);
          var open = all.reduces("open", Codecs.LONG, Long::sum);
          var slots = all.gathers("slots", Codecs.LONG, k -> 3);
          var signals = all.awaits("signals", k -> 2);
          all.pulls("lazy", Codecs.LONG, k -> 0, k -> 0L).lazily();
          var gated = g.longTemplate("gated").constrain(gate, k -> k);
          all.body((k, t) -> {});
          gated.body((k, t) -> {});
          gate.release(3);
          Jobs.seedAndFence(
              world,
              g,
              run -> {
                run.seed(counted, 1, 0L);
                run.seed(counted, 1, 0L);
                run.seed(open, 1, 0L);
                run.seed(slots, 1, 0, 0L);
                run.signal(signals, 1);
                run.invoke(gated, 4);
              });
        };
    assertThatThrownBy(() -> Jobs.run(1, 1, program))
        .hasMessageContainingAll(
            "all 1 on rank 0 has 2 of 5 values for 'counted' (fed by seeds alone)",
            "has 1 value, but no count from expect or finish, for 'open'",
            "has 1 of 3 values, and none in slot 1, for 'slots'",
            "has 1 of 2 signals for 'signals'",
            "gated 4 on rank 0 waits for step 4 of gate 'door' (released up to step 3)")
        .hasMessageNotContaining("lazy");
  }

  @Test
  void aMillionStuckTasksGiveAShortSummaryAndTheWorldGoesOn() {
    Jobs.run(
        2,
        1,
        world -> {
          Graph g = world.graph("g");
          var cell = g.template("cell", Ij.class).keymap(k -> k.i() % 2);
          var north = cell.reads("north", Codecs.LONG);
          cell.edgeTo(cell.reads("west", Codecs.LONG));
          cell.body((k, t) -> {});
          try (Run run = g.start()) {
            for (int i = world.rank(); i < 1_000; i += 2) {
              for (int j = 999; j >= 0; j--) {
                run.seed(north, new Ij(i, j), 0L);
              }
            }
            assertThatThrownBy(run::fence)
                .isInstanceOfSatisfying(
                    GraphStuckException.class,
                    e -> assertThat(e.waitingTasks()).isEqualTo(1_000_000))
                .hasMessage(
                    """
                graph 'g' is stuck: 1,000,000 tasks can never run. Likely causes come first.
                  cell Ij[i=0, j=0] on rank 0 never received 'west' (fed by cell)
                  cell Ij[i=0, j=1] on rank 0 never received 'west' (fed by cell)
                  cell Ij[i=0, j=2] on rank 0 never received 'west' (fed by cell)
                    and likewise 999,994 more cell tasks, up to
                  cell Ij[i=999, j=997] on rank 1 never received 'west' (fed by cell)
                  cell Ij[i=999, j=998] on rank 1 never received 'west' (fed by cell)
                  cell Ij[i=999, j=999] on rank 1 never received 'west' (fed by cell)""");
            assertThatThrownBy(run::fence).hasMessageContaining("has ended");
          }
          assertThat(Jobs.sum(world, 1)).isEqualTo(2);
        });
  }
}
