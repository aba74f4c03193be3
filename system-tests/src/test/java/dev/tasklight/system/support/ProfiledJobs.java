package dev.tasklight.system.support;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tasklight.Codecs;
import dev.tasklight.Graph;
import dev.tasklight.Run;
import dev.tasklight.World;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;

/** Jobs whose profiles the tests steer, and the commands that judge them. */
public final class ProfiledJobs {
  public static final int CHAINS = 4;

  private ProfiledJobs() {}

  public static void run(int ranks, String profile, World.Main main) {
    World.inProcess(ranks, new String[] {"--threads", "2", "--profile=" + profile}, main);
  }

  /**
   * Runs chains of tasks that go from rank to rank, for as long as {@code goesOn} says. Each "hop"
   * also feeds a "leaf" with the same key.
   */
  public static void chains(World world, LongPredicate goesOn, LongConsumer inLeaf) {
    Graph g = world.graph("chains");
    var hop = g.longTemplate("hop").keymap(k -> (int) (k / CHAINS / 5 % world.ranks()));
    var leaf = g.longTemplate("leaf").keymap(k -> (int) (k / CHAINS / 7 % world.ranks()));
    var in = hop.reads("in", Codecs.LONG);
    var next = hop.edgeTo(in);
    var toLeaf = hop.edgeTo(leaf.reads("in", Codecs.LONG));
    hop.body(
        (k, t) -> {
          toLeaf.send(t, k, k);
          if (goesOn.test(k)) {
            next.send(t, k + CHAINS, k);
          }
        });
    leaf.body((k, t) -> inLeaf.accept(k));
    try (Run run = g.start()) {
      for (long k = 0; k < CHAINS && world.rank() == 0; k++) {
        run.seed(in, k, 0L);
      }
      run.fence();
    }
  }

  public static JsonNode json(String text) throws IOException {
    return new ObjectMapper().readTree(text);
  }

  public static JsonNode json(String command, Path trace) throws IOException {
    return json(InProcess.tasklight(command, trace, "--json").outOrFail());
  }
}
