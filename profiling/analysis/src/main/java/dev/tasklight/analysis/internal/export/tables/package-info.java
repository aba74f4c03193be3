/** Tables in CSV or Parquet. It may use {@code export} and whatever that may use. */
@NullMarked
package dev.tasklight.analysis.internal.export.tables;

import org.jspecify.annotations.NullMarked;
