package dev.tasklight.cli.internal.live;

import dev.tasklight.cli.internal.command.CommandException;
import dev.tasklight.cli.internal.command.Subcommand;
import dev.tasklight.profile.internal.control.CounterType;
import dev.tasklight.trace.internal.support.Spelling;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Lists the built-in counter types. */
@Command(name = "counters", description = "List the types of performance counters.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class CountersCommand extends Subcommand {
  private static final String ROW = "%-25s %-8s %-6s %-23s %s%n";
  private static final String DERIVED =
      """

      A full name is /object{locality#RANK/INSTANCE}/counter, and a number may be *.
      Derived: /statistics{COUNTER}/average|min|max|median|stddev@MILLISECONDS
               /statistics{COUNTER}/rolling_average@MILLISECONDS,WINDOW
               /arithmetics/add|subtract|multiply|divide|mean|min|max@COUNTER,COUNTER...
      """;

  @Parameters(
      arity = "0..1",
      paramLabel = "PATTERN",
      description = "Such as /tasks or '*/count/*'.")
  private String pattern = "*";

  @Override
  public Integer call() {
    List<CounterType> types = CounterType.matching(pattern);
    if (types.isEmpty() && !pattern.matches("/(statistics|arithmetics).*")) {
      List<String> all = Stream.of(CounterType.values()).map(type -> type.path).toList();
      throw CommandException.usage(Spelling.unknown("counter type", pattern, all));
    }
    PrintWriter out = out();
    out.printf(Locale.ROOT, ROW, "type", "kind", "unit", "instances", "meaning");
    for (CounterType type : types) {
      String instances = type.instances.isEmpty() ? "total" : "total, " + type.instances + "#N";
      out.printf(
          Locale.ROOT,
          ROW,
          type.path,
          type.kind.name().toLowerCase(Locale.ROOT),
          type.unit,
          instances,
          type.description);
    }
    out.print(DERIVED);
    return 0;
  }
}
