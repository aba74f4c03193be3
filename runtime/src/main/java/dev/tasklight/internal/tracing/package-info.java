/**
 * Joins a rank to its profiler: starting and ending the trace with all ranks, carrying the
 * profilers' messages, and offering the runtime's counters. It may use {@code api} and below.
 */
@NullMarked
package dev.tasklight.internal.tracing;

import org.jspecify.annotations.NullMarked;
