package dev.tasklight.analysis;

import dev.tasklight.analysis.internal.export.ChromeExporter;
import dev.tasklight.analysis.internal.export.DotExporter;
import dev.tasklight.analysis.internal.export.Exporter;
import dev.tasklight.analysis.internal.export.FlameGraphExporter;
import dev.tasklight.analysis.internal.export.HatchetExporter;
import dev.tasklight.analysis.internal.export.otf2.Otf2Exporter;
import dev.tasklight.analysis.internal.export.paje.PajeExporter;
import dev.tasklight.analysis.internal.export.paje.StarVzExporter;
import dev.tasklight.analysis.internal.export.perfetto.PerfettoExporter;
import dev.tasklight.analysis.internal.export.tables.TablesExporter;
import dev.tasklight.analysis.internal.model.Wording;

/** The formats of {@code tasklight export}, in the order of its help. */
public enum ExportFormat {
  PERFETTO,
  CHROME,
  PAJE,
  STARVZ,
  OTF2,
  DOT,
  CSV,
  PARQUET,
  HATCHET,
  FLAMEGRAPH;

  Exporter exporter(boolean plain) {
    return switch (this) {
      case PERFETTO -> new PerfettoExporter();
      case CHROME -> new ChromeExporter();
      case PAJE -> new PajeExporter(plain);
      case STARVZ -> new StarVzExporter();
      case OTF2 -> new Otf2Exporter();
      case DOT -> new DotExporter();
      case CSV -> TablesExporter.csv();
      case PARQUET -> TablesExporter.parquet();
      case HATCHET -> new HatchetExporter();
      case FLAMEGRAPH -> new FlameGraphExporter();
    };
  }

  /** The name that the user types. */
  @Override
  public String toString() {
    return Wording.word(this);
  }
}
