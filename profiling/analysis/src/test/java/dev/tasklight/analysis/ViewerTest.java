package dev.tasklight.analysis;

import static dev.tasklight.analysis.Exports.WHOLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.analysis.internal.render.OutputFile;
import dev.tasklight.testing.Command;
import dev.tasklight.testing.Requires;
import dev.tasklight.testing.synthetic.RingRun;
import dev.tasklight.testing.synthetic.RingRun.Fate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ViewerTest {
  private static final Path SCRIPTS = Command.checkout().resolve("profiling/analysis");

  @TempDir Path directory;

  private static Command node(Object... words) {
    Path node = Requires.program("node");
    Requires.that(
        Files.isDirectory(SCRIPTS.resolve("node_modules")),
        "the JavaScript tools are missing: run `npm ci` in " + SCRIPTS);
    return Command.of(node).with(words).in(SCRIPTS).within(Duration.ofMinutes(8));
  }

  private static void passes(Command command) {
    Command.Result result = command.run();
    assertThat(result.exitCode()).as("%s%s", result.out(), result.err()).isZero();
  }

  private Path run(String name, int steps, Fate fate) {
    return RingRun.write(directory.resolve(name), 3, steps, fate);
  }

  /** Returns whether the page is a summary. */
  private boolean view(Path trace, String page, WindowRequest window) {
    return Exports.of(window).view(trace, directory.resolve(page + ".html"));
  }

  @Test
  void theScriptsPassEslint() {
    passes(node("node_modules/eslint/bin/eslint.js", "--max-warnings", "0", "."));
  }

  @Test
  void theScriptsPassTsc() {
    passes(node("node_modules/typescript/bin/tsc"));
  }

  @Test
  @Timeout(600)
  void thePageWorksInABrowser() throws IOException {
    Command script = node("src/test/js/viewer.test.js");
    Command browser =
        System.getProperty("firefox") == null
            ? script.env("CHROMIUM", Requires.program("chromium").toString())
            : script.env("FIREFOX", Requires.program("firefox-esr").toString());
    Path large = RingRun.write(directory.resolve("it's large"), 4, 10_000, Fate.COMPLETES);
    Map<String, Path> compared =
        Map.of(
            "ring",
            run("ring", 6, Fate.COMPLETES),
            "killed",
            run("killed", 6, Fate.LOSES_A_RANK),
            "stuck",
            ViewedRuns.stuck(directory.resolve("stuck")),
            "regions",
            ViewedRuns.regionsOnly(directory.resolve("regions")),
            "wide",
            RingRun.write(directory.resolve("wide"), 64, 4, Fate.COMPLETES),
            "odd",
            ViewedRuns.oddities(directory.resolve("odd")),
            "large",
            large,
            "large-killed",
            ViewedRuns.longKeys(directory.resolve("large-killed"), true));
    Path ring = directory.resolve("ring");
    view(ring, "window", new WindowRequest("12500ns", "47us", null, null, "1-2"));
    view(ring, "empty", new WindowRequest(null, "50ns", null, null, null));
    view(run("paused", 6, Fate.PAUSES), "paused", WHOLE);

    view(ViewedRuns.sink(directory.resolve("sink")), "sink", WHOLE);
    view(ViewedRuns.waits(directory.resolve("waits")), "waits", WHOLE);
    view(ViewedRuns.denseRegions(directory.resolve("dense")), "dense", WHOLE);
    List<Served> servers = new ArrayList<>();
    try {
      for (Map.Entry<String, Path> each : compared.entrySet()) {
        String name = each.getKey();
        assertThat(view(each.getValue(), name, WHOLE)).isEqualTo(name.startsWith("large"));
        OutputFile.text(
            directory.resolve(name + ".json"),
            Exports.of(WHOLE).report(each.getValue(), true)::writeJson);
        OutputFile.text(
            directory.resolve(name + ".txt"),
            out -> out.write(Exports.of(WHOLE).report(each.getValue(), true).text()));
        Served served = new Served(each.getValue());
        servers.add(served);
        Files.writeString(directory.resolve(name + ".url"), served.address.toString());
      }
      passes(
          browser
              .env("PAGES", directory.toString())
              .env("TEMPLATE", RingRun.TEMPLATE)
              .env("KEY", RingRun.KEY));
    } finally {
      servers.forEach(Served::close);
    }
    assertTheOfferedCommandGivesAFullPage(large);
  }

  /** The command is the one that the summary showed, as a shell splits it. */
  private void assertTheOfferedCommandGivesAFullPage(Path large) throws IOException {
    String offered = Files.readString(directory.resolve("command.txt"));
    List<String> words =
        Command.of("sh", "-c", offered.replaceFirst("^tasklight", "printf '%s\\\\n'"))
            .run()
            .outOrFail()
            .lines()
            .toList();
    assertThat(words).hasSize(6).startsWith("view", large.toString(), "--from");
    assertThat(words.get(4)).isEqualTo("--to");
    assertThat(
            view(large, "offered", new WindowRequest(words.get(3), words.get(5), null, null, null)))
        .isFalse();
  }
}
