package dev.tasklight.system.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.testing.Command;
import dev.tasklight.testing.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Follows the manual: types the console blocks of each page, in order and in one directory. {@link
 * Step} and {@link Console} say how such a block is written.
 */
class ManualIT {
  static List<Page> pagesWithCommands() throws IOException {
    List<Page> pages = new ArrayList<>();
    for (Page page : Page.all()) {
      if (!page.equals(MavenProjectIT.PAGE) && !page.steps().isEmpty()) {
        pages.add(page);
      }
    }
    assertThat(pages).contains(new Page("README.md"));
    return pages;
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("pagesWithCommands")
  void theCommandsPrintWhatThePageShows(Page page, @TempDir Path directory) throws IOException {
    for (String name : List.of("tasklight", "examples")) {
      Files.createSymbolicLink(
          directory.resolve(name), Command.checkout().resolve(name).toAbsolutePath());
    }
    // The search's second tree is as large as its first, and runs the same code.
    List<Step> steps =
        page.steps().stream()
            .filter(step -> Slow.WANTED || !step.command().endsWith("TreeSearch.java T3"))
            .toList();
    new Console(command -> command.in(directory).env("TASKLIGHT_JAVA_OPTS", jit(command)))
        .follow(steps);
  }

  /** Only these two examples compute for long enough to repay the full JIT. */
  private static String jit(Command command) {
    String line = command.line().toString();
    boolean computes = line.contains("TreeSearch") || line.contains("Mersenne");
    return "-XX:TieredStopAtLevel=" + (computes ? 4 : 1);
  }
}
