package dev.tasklight.analysis.internal.export.tables;

import blue.strategic.parquet.ParquetWriter;
import blue.strategic.parquet.ValueWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Parquet, compressed with Snappy. */
final class ParquetFile implements TableFile {
  private final List<Column> columns;
  private final ParquetWriter<@Nullable Object[]> writer;

  ParquetFile(Path file, List<Column> columns) throws IOException {
    this.columns = columns;
    Types.MessageTypeBuilder schema = Types.buildMessage();
    for (Column column : columns) {
      var field =
          switch (column.type()) {
            case INTEGER -> Types.optional(PrimitiveTypeName.INT64);
            case REAL -> Types.optional(PrimitiveTypeName.DOUBLE);
            case FLAG -> Types.optional(PrimitiveTypeName.BOOLEAN);
            case TEXT ->
                Types.optional(PrimitiveTypeName.BINARY).as(LogicalTypeAnnotation.stringType());
          };
      schema.addField(field.named(column.name()));
    }
    writer = ParquetWriter.writeFile(schema.named("row"), file.toFile(), this::spell);
  }

  @Override
  public void row(@Nullable Object... cells) throws IOException {
    writer.write(cells);
  }

  private void spell(@Nullable Object[] cells, ValueWriter values) {
    for (int i = 0; i < cells.length; i++) {
      Object cell = cells[i];
      Column column = columns.get(i);
      if (cell != null) {
        values.write(
            column.name(),
            switch (column.type()) {
              case INTEGER -> ((Number) cell).longValue();
              case REAL -> ((Number) cell).doubleValue();
              case FLAG, TEXT -> cell;
            });
      }
    }
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }
}
