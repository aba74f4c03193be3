/**
 * Measures a run and draws no conclusions. Each class is a pass over the events or a walk over the
 * graph, and returns records of {@code model}. It may use {@code graph} and the packages below
 * that.
 */
@NullMarked
package dev.tasklight.analysis.internal.metrics;

import org.jspecify.annotations.NullMarked;
