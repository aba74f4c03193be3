package dev.tasklight.analysis.internal.export.tables;

import dev.tasklight.analysis.internal.export.ExportDriver;
import dev.tasklight.analysis.internal.export.Exporter;
import dev.tasklight.analysis.internal.render.Drafts;
import dev.tasklight.analysis.internal.render.OutputFile;
import dev.tasklight.analysis.internal.timeline.Slice;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;

/** Five tables in a directory: tasks, dependencies, messages, regions and counters. */
public final class TablesExporter implements Exporter {
  private final String extension;
  private final TableFile.Opener opener;

  private TablesExporter(String extension, TableFile.Opener opener) {
    this.extension = extension;
    this.opener = opener;
  }

  public static TablesExporter csv() {
    return new TablesExporter(".csv", CsvFile::new);
  }

  public static TablesExporter parquet() {
    return new TablesExporter(".parquet", ParquetFile::new);
  }

  @Override
  public void write(ExportDriver driver, Path output) throws IOException {
    OutputFile.directory(output);
    // The tables refer to each other's ids, so they are published together.
    try (Drafts drafts = new Drafts()) {
      GraphTables tables = new GraphTables(driver.graph());
      try (TableFile tasks = open(drafts, output.resolve("tasks"), tables.taskColumns())) {
        tables.tasks(tasks);
      }
      try (TableFile dependencies =
          open(drafts, output.resolve("dependencies"), GraphTables.DEPENDENCIES)) {
        tables.dependencies(dependencies);
      }
      try (TableFile messages = open(drafts, output.resolve("messages"), GraphTables.MESSAGES)) {
        tables.messages(messages);
      }
      try (TableFile regions = open(drafts, output.resolve("regions"), AnnotationTables.REGIONS);
          TableFile counters =
              open(drafts, output.resolve("counters"), AnnotationTables.COUNTERS)) {
        driver.play(
            EnumSet.of(Slice.Kind.TASK, Slice.Kind.REGION),
            new AnnotationTables(regions, counters));
      }
      drafts.publish();
    }
  }

  private TableFile open(Drafts drafts, Path table, List<TableFile.Column> columns)
      throws IOException {
    return opener.open(drafts.of(Path.of(table + extension)), columns);
  }
}
