package dev.tasklight.system.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A command of a console block, and the lines that the page shows under it.
 *
 * <p>A command follows "$ ", and continues after a backslash. Each line shown must be found in the
 * output. In it "..." stands for any text on one line, and spaces for any white space, since the
 * width of a table's columns and the wrapping of a sentence depend on their figures.
 *
 * <p>After a command that ends in the comment "# figures vary", any figure also stands for any
 * other, along with its unit of time or size. So a page can show the real times of one run.
 */
record Step(String command, List<String> shown) {
  private static final String FIGURES_VARY = "# figures vary";
  private static final String FIGURE =
      "[-+]?\\d+(?:[.,]\\d+)*(?:\\s+(?:[num]?s|min|[kMGT]?B)\\b| ?[kMG]\\b)?";
  private static final Pattern TOKEN = Pattern.compile("\\.\\.\\.| +|(" + FIGURE + ")|\\w+|.");

  static List<Step> parse(String block) {
    assertThat(block).as("a console block").startsWith("$ ");
    return Stream.of(block.substring(2).replace("\\\n", "").split("\n\\$ "))
        .map(step -> step.lines().toList())
        .map(lines -> new Step(lines.get(0), lines.subList(1, lines.size())))
        .toList();
  }

  /** The lines that the page shows and this output lacks. */
  List<String> missingFrom(String output) {
    return shown.stream().filter(line -> !pattern(line).matcher(output).find()).toList();
  }

  private Pattern pattern(String line) {
    StringBuilder regex = new StringBuilder();
    TOKEN
        .matcher(line.strip())
        .results()
        .forEach(token -> regex.append(regex(token.group(), token.group(1) != null)));
    return Pattern.compile(regex.toString());
  }

  private String regex(String token, boolean isFigure) {
    if (token.equals("...")) {
      return ".*";
    }
    if (token.isBlank()) {
      return "\\s+";
    }
    return isFigure && command.endsWith(FIGURES_VARY) ? FIGURE : Pattern.quote(token);
  }
}
