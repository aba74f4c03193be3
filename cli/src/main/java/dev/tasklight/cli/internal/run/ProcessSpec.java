package dev.tasklight.cli.internal.run;

import dev.tasklight.trace.internal.support.UserText;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One process to start.
 *
 * @param title what to call it when it fails
 * @param variables what it gets on top of our environment
 */
public record ProcessSpec(String title, Map<String, String> variables, List<String> words) {
  /** The same as a line that a POSIX shell would run. */
  public String toShell() {
    Stream<String> assignments =
        new TreeMap<>(variables)
            .entrySet().stream()
                .map(variable -> variable.getKey() + "=" + UserText.shellWord(variable.getValue()));
    return Stream.concat(assignments, words.stream().map(UserText::shellWord))
        .collect(Collectors.joining(" "));
  }
}
