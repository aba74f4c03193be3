package dev.tasklight.analysis.internal.export.tables;

import dev.tasklight.analysis.internal.export.ExportDriver;
import dev.tasklight.analysis.internal.export.Exporter;
import dev.tasklight.analysis.internal.render.OutputFile;
import dev.tasklight.analysis.internal.timeline.Slice;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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
    try (Drafts drafts = new Drafts(output)) {
      GraphTables tables = new GraphTables(driver.graph());
      try (TableFile tasks = drafts.open("tasks", tables.taskColumns())) {
        tables.tasks(tasks);
      }
      try (TableFile dependencies = drafts.open("dependencies", GraphTables.DEPENDENCIES)) {
        tables.dependencies(dependencies);
      }
      try (TableFile messages = drafts.open("messages", GraphTables.MESSAGES)) {
        tables.messages(messages);
      }
      try (TableFile regions = drafts.open("regions", AnnotationTables.REGIONS);
          TableFile counters = drafts.open("counters", AnnotationTables.COUNTERS)) {
        driver.play(
            EnumSet.of(Slice.Kind.TASK, Slice.Kind.REGION),
            new AnnotationTables(regions, counters));
      }
      drafts.publish();
    }
  }

  /** The tables refer to each other's ids, so none replaces an older one until all are written. */
  private final class Drafts implements Closeable {
    private final Path directory;
    private final Map<Path, Path> targets = new HashMap<>();

    Drafts(Path directory) {
      this.directory = directory;
    }

    TableFile open(String name, List<TableFile.Column> columns) throws IOException {
      Path target = directory.resolve(name + extension);
      Path draft = OutputFile.draftOf(target);
      targets.put(draft, target);
      return opener.open(draft, columns);
    }

    void publish() throws IOException {
      for (Map.Entry<Path, Path> table : targets.entrySet()) {
        OutputFile.publish(table.getKey(), table.getValue());
      }
    }

    @Override
    public void close() throws IOException {
      for (Path draft : targets.keySet()) {
        Files.deleteIfExists(draft);
      }
    }
  }
}
