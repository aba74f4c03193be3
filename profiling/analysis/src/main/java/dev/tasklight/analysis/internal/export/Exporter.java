package dev.tasklight.analysis.internal.export;

import java.io.IOException;
import java.nio.file.Path;

/** One export format. To add another, implement this and name it in {@code ExportFormat}. */
public interface Exporter {
  /** Encodes what the driver reads. The output is a file or, for some formats, a directory. */
  void write(ExportDriver driver, Path output) throws IOException;
}
