package dev.tasklight.system.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.testing.Command;
import java.util.List;
import java.util.function.UnaryOperator;

/** A console block of the manual: commands after "$ ", and lines in which "..." is any text. */
record Console(String block) {
  /** Types each command. It must print the lines shown, and fail only if they are an exception. */
  void follow(UnaryOperator<Command> setUp) {
    for (String step : ("\n" + block).split("\n\\$ ")) {
      List<String> lines = step.lines().toList();
      if (lines.isEmpty()) {
        continue;
      }
      Command.Result result = setUp.apply(Command.of("sh", "-c", lines.get(0) + " 2>&1")).run();
      assertThat(result.exitCode() != 0)
          .as("%s failed:%n%s", lines.get(0), result.out())
          .isEqualTo(step.contains("Exception"));
      for (String shown : lines.subList(1, lines.size())) {
        assertThat(result.out()).containsPattern("\\Q" + shown.replace("...", "\\E.*\\Q") + "\\E");
      }
    }
  }
}
