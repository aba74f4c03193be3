/**
 * Writes the viewer: one HTML page that holds its data, its scripts and d3. The page's own sources
 * are this package's resources, and {@code types.js} there mirrors the records here.
 */
@NullMarked
package dev.tasklight.analysis.internal.view;

import org.jspecify.annotations.NullMarked;
