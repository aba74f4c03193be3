/**
 * Explains a run: it gathers the measurements into a report, finds why workers were idle, and draws
 * the findings. It may use {@code replay}, {@code metrics} and the packages below them.
 */
@NullMarked
package dev.tasklight.analysis.internal.diagnose;

import org.jspecify.annotations.NullMarked;
