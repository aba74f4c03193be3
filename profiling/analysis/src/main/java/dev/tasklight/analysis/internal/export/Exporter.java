package dev.tasklight.analysis.internal.export;

import dev.tasklight.analysis.internal.window.Selection;
import java.io.IOException;
import java.nio.file.Path;

/** Writes a window of a trace in one format, as it streams. */
public interface Exporter {
  void export(Selection selection, Path output) throws IOException;
}
