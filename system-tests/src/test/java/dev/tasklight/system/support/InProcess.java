package dev.tasklight.system.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tasklight.cli.internal.Main;
import dev.tasklight.testing.Command;
import dev.tasklight.testing.Requires;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs a command line in this JVM. */
public final class InProcess {
  private InProcess() {}

  public static Command.Result tasklight(List<String> options, Object... words) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] line =
        Stream.concat(Stream.of(words).map(Object::toString), options.stream())
            .toArray(String[]::new);
    int exitCode = Main.execute(new PrintWriter(out), new PrintWriter(err), line);
    return new Command.Result(exitCode, out.toString(), err.toString());
  }

  public static Command.Result tasklight(Object... words) {
    return tasklight(List.of(), words);
  }

  public static JsonNode report(Path trace, List<String> window) throws IOException {
    return new ObjectMapper().readTree(tasklight(window, "report", trace, "--json").outOrFail());
  }

  public static Path export(Path trace, String format, Path output, List<String> options) {
    if (format.equals("otf2")) {
      Requires.program("otf2-print");
    }
    assertThat(tasklight(options, "export", trace, "--format", format, "-o", output).outOrFail())
        .isEqualTo("Wrote " + output + "\n");
    return output;
  }
}
