/**
 * Packs the files that the ranks wrote into one trace file. It may use {@code read} and {@code
 * format}.
 *
 * <p>This package is a door: other modules call {@code Merger}.
 */
@NullMarked
package dev.tasklight.trace.internal.merge;

import org.jspecify.annotations.NullMarked;
