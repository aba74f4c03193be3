package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.testing.Command;
import dev.tasklight.testing.Requires;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DotTest {
  @Test
  void graphvizDrawsEachTemplateAndEdgeWithAwkwardNamesAsText(@TempDir Path directory) {
    Path dot = Requires.program("dot");
    Jobs.run(
        1,
        1,
        world -> {
          Graph g = world.graph("a \"graph\"");
          var first = g.longTemplate("say \"hi\" \\N &lt;");
          var second = g.scope("outer").longTemplate("inner");
          first.edgeTo(second.awaits("go"));
          second.edgeTo(g.sink("results", Long.class, Codecs.LONG));
          Path file = Files.writeString(directory.resolve("graph.dot"), g.toDot());

          String svg = Command.of(dot, "-Tsvg", file).run().outOrFail();
          assertThat(svg)
              .contains(">say &quot;hi&quot; \\N &amp;lt;<", ">outer/inner<", ">awaits go<");
          assertThat(svg.split("class=\"node\"")).hasSize(1 + 3);
          assertThat(svg.split("class=\"edge\"")).hasSize(1 + 2);
        });
  }
}
