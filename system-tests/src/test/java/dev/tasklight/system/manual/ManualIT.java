package dev.tasklight.system.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.testing.Command;
import dev.tasklight.testing.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Follows the manual. Each whole program that it shows must be a file of the examples module. The
 * commands in the console block after it are typed, and each line shown there must be printed.
 */
class ManualIT {
  private static final Path EXAMPLES = Command.checkout().resolve("examples");
  private static final Pattern LESSON =
      Pattern.compile(
          "```java\n(import [^`]*?class (\\w+)[^`]*)```[^`]*(?:`[^`]+`[^`]*)*```console\n([^`]*)```");

  static Stream<Named<MatchResult>> lessons() throws IOException {
    List<Named<MatchResult>> lessons = new ArrayList<>();
    for (String page :
        List.of("README.md", "docs/start/first-graph.md", "docs/how-to/patterns.md", "docs/reference/flows.md")) {
      String text = Files.readString(Command.checkout().resolve(page));
      List<MatchResult> found = LESSON.matcher(text).results().toList();
      assertThat(found).as(page).hasSize(text.split("void main\\(").length - 1).isNotEmpty();
      found.forEach(lesson -> lessons.add(Named.of(page + " " + lesson.group(2), lesson)));
    }
    return lessons.stream();
  }

  @Test
  void everyExampleIsShown() throws IOException {
    assertThat(lessons().map(lesson -> lesson.getPayload().group(2) + ".java"))
        .containsExactlyInAnyOrder(
            EXAMPLES.toFile().list((directory, name) -> name.endsWith(".java")));
  }

  @ParameterizedTest
  @MethodSource("lessons")
  void aProgramPrintsWhatTheManualShows(MatchResult lesson, @TempDir Path directory)
      throws IOException {
    assertThat(lesson.group(1))
        .as("the page's copy of the program")
        .isEqualTo(Files.readString(EXAMPLES.resolve(lesson.group(2) + ".java")));
    for (String name : List.of("tasklight", "examples")) {
      Files.createSymbolicLink(
          directory.resolve(name), Command.checkout().resolve(name).toAbsolutePath());
    }
    // Only the search, with its four million tasks, runs long enough to repay the full JIT.
    String jit = "-XX:TieredStopAtLevel=" + (lesson.group(2).equals("TreeSearch") ? 4 : 1);
    // Its second tree is as large again, and runs the same code.
    boolean shortened = lesson.group(2).equals("TreeSearch") && !Slow.WANTED;
    new Console(shortened ? lesson.group(3).split("\n\\$ ", 2)[0] : lesson.group(3))
        .follow(command -> command.in(directory).env("TASKLIGHT_JAVA_OPTS", jit));
  }
}
