package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.profile.Profiler;
import dev.tasklight.trace.Detail;
import dev.tasklight.trace.Note;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the items of a profile string do to the trace of a World. */
class ProfileStringTest {
  @TempDir Path dir;

  private static void run(int ranks, String profile, World.Main main) {
    World.inProcess(ranks, new String[] {"--threads", "2", "--profile=" + profile}, main);
  }

  private Path trace(String name, String options, String items, int hops) {
    Path trace = dir.resolve(name);
    run(2, "trace(dir=" + trace + options + ")" + items, world -> chain(world, hops));
    return trace;
  }

  /** Each "hop" runs on the next rank, and also feeds a "leaf". */
  private static void chain(World world, int hops) {
    Graph g = world.graph("chain");
    var hop = g.longTemplate("hop").keymap(k -> (int) (k % world.ranks()));
    var leaf = g.longTemplate("leaf").keymap(k -> 0);
    var in = hop.reads("in", Codecs.LONG);
    var next = hop.edgeTo(in);
    var toLeaf = hop.edgeTo(leaf.reads("in", Codecs.LONG));
    hop.body(
        (k, t) -> {
          toLeaf.send(t, k, k);
          if (k + 1 < hops) {
            next.send(t, k + 1, k);
          }
        });
    leaf.body((k, t) -> {});
    Jobs.seedAndFence(world, g, run -> run.seed(in, 0, 0L));
  }

  @Test
  void onlyAFilterThatMatchesNothingOnAnyRankIsWarnedOf() throws IOException {
    Path file =
        Files.writeString(
            dir.resolve("filter"), "SCOREP_REGION_NAMES_BEGIN EXCLUDE lef SCOREP_REGION_NAMES_END");
    assertThat(warnings(trace("a", "", ",include=hop,include=l?af,exclude=hpo*", 8)))
        .containsExactly("the profile's exclude=hpo* matched no region or template");
    assertThat(warnings(trace("b", "", ",filter=" + file, 8)))
        .containsExactly("the profile's filter=" + file + " left out no region or template");
    Files.writeString(file, "SCOREP_REGION_NAMES_BEGIN EXCLUDE lef leaf SCOREP_REGION_NAMES_END");
    assertThat(warnings(trace("c", "", ",filter=" + file, 8))).isEmpty();
  }

  private static List<String> warnings(Path path) throws IOException {
    try (Trace trace = Trace.open(path)) {
      return trace.notes().stream().map(Note::text).toList();
    }
  }

  @Test
  void switchingBeforeAJobStartsHoldsForAllItsRanksAndForNoLaterJob() {
    String profile = "trace(dir=" + dir + ")";
    Profiler.off();
    run(3, profile, world -> assertThat(Profiler.isOn()).isFalse());
    run(3, profile, world -> assertThat(Profiler.isOn()).isTrue());
    Profiler.on();
    run(3, profile + ",paused", world -> assertThat(Profiler.isOn()).isTrue());
  }

  @Test
  void detailAddsTheRuntimesOwnSteps() throws IOException {
    for (String option : List.of("", ",detail")) {
      Set<Detail> seen = new HashSet<>();
      try (Trace trace = Trace.open(trace("run" + option.length(), option, "", 100))) {
        trace.read(
            new TraceVisitor() {
              @Override
              public void detail(
                  TracedThread thread,
                  long beginNs,
                  long endNs,
                  Detail what,
                  TracedTemplate template,
                  long amount) {
                seen.add(what);
              }
            });
      }
      assertThat(seen)
          .containsAll(
              option.isEmpty() ? Set.of() : Set.of(Detail.SET_INPUT, Detail.ENCODE, Detail.DECODE));
      assertThat(seen.isEmpty()).isEqualTo(option.isEmpty());
    }
  }
}
