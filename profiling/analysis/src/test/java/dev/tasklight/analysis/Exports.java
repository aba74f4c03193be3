package dev.tasklight.analysis;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tasklight.testing.Requires;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Locale;

/** Exports a window of a trace, and reports on it, for the tests that compare the two. */
final class Exports {
  static final WindowRequest WHOLE = new WindowRequest(null, null, null, null, null);

  private Exports() {}

  static Analyses of(WindowRequest window) {
    return new Analyses(window, warning -> {});
  }

  static JsonNode report(Path trace, WindowRequest window) throws IOException {
    StringWriter json = new StringWriter();
    of(window).report(trace, false).writeJson(json);
    return new ObjectMapper().readTree(json.toString());
  }

  static Path export(Path trace, String format, Path output, WindowRequest window) {
    if (format.equals("otf2")) {
      Requires.program("otf2-print");
    }
    of(window).export(trace, ExportFormat.valueOf(format.toUpperCase(Locale.ROOT)), false, output);
    return output;
  }
}
