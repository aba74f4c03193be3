/**
 * Implements {@code Trace}: finds a run's blocks in its files, and streams its events in time
 * order. It may use {@code clock} and {@code format}.
 */
@NullMarked
package dev.tasklight.trace.internal.read;

import org.jspecify.annotations.NullMarked;
