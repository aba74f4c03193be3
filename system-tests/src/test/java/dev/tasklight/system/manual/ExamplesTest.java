package dev.tasklight.system.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the manual's programs against the examples, so that {@link ManualIT} runs all of both. */
class ExamplesTest {
  private static final Path EXAMPLES = Command.checkout().resolve("examples");
  private static final Pattern WHOLE_PROGRAM =
      Pattern.compile("(?s)\\bclass (\\w+).*\\bvoid main\\(");

  @ParameterizedTest(name = "{0}")
  @MethodSource("dev.tasklight.system.manual.Page#all")
  void aWholeProgramIsAnExampleThatItsPageRuns(Page page) throws IOException {
    for (String block : page.blocks("java")) {
      Matcher program = WHOLE_PROGRAM.matcher(block);
      if (program.find()) {
        String file = program.group(1) + ".java";
        assertThat(block).isEqualTo(Files.readString(EXAMPLES.resolve(file)));
        assertThat(page.steps()).anyMatch(step -> step.command().contains(file), "uses " + file);
      }
    }
  }

  @Test
  void somePageRunsEachExample() throws IOException {
    List<String> commands = new ArrayList<>();
    for (Page page : Page.all()) {
      page.steps().forEach(step -> commands.add(step.command()));
    }
    assertThat(EXAMPLES.toFile().list((directory, name) -> name.endsWith(".java")))
        .isNotEmpty()
        .allSatisfy(name -> assertThat(commands).anyMatch(command -> command.contains(name)));
  }
}
