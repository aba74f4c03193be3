/**
 * Writes the viewer: one HTML page that holds its data, its scripts and d3. The page's own sources
 * are this package's resources, and {@code types.js} there mirrors the records here. For a trace
 * that is too large for a page, {@code ViewServer} answers the page's questions from a {@code
 * SummaryFile}. It may use {@code render} and every package below it.
 */
@NullMarked
package dev.tasklight.analysis.internal.view;

import org.jspecify.annotations.NullMarked;
