package dev.tasklight.cli.internal.run;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One process to start.
 *
 * @param title what to call it when it fails
 * @param variables what it gets on top of our environment
 */
public record Step(String title, Map<String, String> variables, List<String> words) {
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9_@%+=:,./-]+");

  /** The same as a line that a POSIX shell would run. */
  public String toShell() {
    Stream<String> assignments =
        new TreeMap<>(variables)
            .entrySet().stream()
                .map(variable -> variable.getKey() + "=" + quote(variable.getValue()));
    return Stream.concat(assignments, words.stream().map(Step::quote))
        .collect(Collectors.joining(" "));
  }

  static String quote(String word) {
    return PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
