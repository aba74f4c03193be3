/**
 * Joins a rank's profiler to the runtime: its messages to other ranks, and the runtime's counters.
 */
@NullMarked
package dev.tasklight.internal.counters;

import org.jspecify.annotations.NullMarked;
