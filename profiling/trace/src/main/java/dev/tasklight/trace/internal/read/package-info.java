/** Finds a run's blocks in its files, streams its events in time order, and merges it. */
@NullMarked
package dev.tasklight.trace.internal.read;

import org.jspecify.annotations.NullMarked;
