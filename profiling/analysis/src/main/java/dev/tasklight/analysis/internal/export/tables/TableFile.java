package dev.tasklight.analysis.internal.export.tables;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table that is written row by row. */
interface TableFile extends Closeable {
  /** What a column holds: a Number, a Number, a Boolean or a String. Any cell may be null. */
  enum Type {
    INTEGER,
    REAL,
    FLAG,
    TEXT
  }

  /** One column. */
  record Column(String name, Type type) {}

  /** Starts a table in one format. */
  @FunctionalInterface
  interface Opener {
    TableFile open(Path file, List<Column> columns) throws IOException;
  }

  void row(@Nullable Object... cells) throws IOException;
}
