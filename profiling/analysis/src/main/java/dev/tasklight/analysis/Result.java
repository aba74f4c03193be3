package dev.tasklight.analysis;

import dev.tasklight.analysis.internal.render.Json;
import java.io.IOException;
import java.io.Writer;
import java.util.function.Supplier;

/** What an analysis found, to be printed as text or as JSON. */
public final class Result {
  private final Object figures;
  private final Supplier<String> text;
  private final boolean passed;

  Result(Object figures, Supplier<String> text, boolean passed) {
    this.figures = figures;
    this.text = text;
    this.passed = passed;
  }

  public String text() {
    return text.get();
  }

  public void writeJson(Writer out) throws IOException {
    Json.write(figures, out);
  }

  /** False if a checked trace is not whole, or if compared runs are over their limit. */
  public boolean passed() {
    return passed;
  }
}
