package dev.tasklight.cli.internal.analyse;

import dev.tasklight.analysis.internal.render.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.function.Function;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The choice between text and JSON, for the commands that analyse. Use as a mixin. */
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class ResultOutput {
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(names = "--json", description = "Print JSON, with times in nanoseconds.")
  boolean json;

  <T> void print(T result, Function<T, String> asText) throws IOException {
    PrintWriter out = command.commandLine().getOut();
    if (json) {
      Json.write(result, out);
    } else {
      out.print(asText.apply(result));
    }
  }
}
