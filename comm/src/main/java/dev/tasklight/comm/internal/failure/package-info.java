/**
 * Spreads the news of a failure to every rank, and remembers the first one of each run. It may use
 * {@code message}, {@code wire} and {@code transport}.
 *
 * <p>This package is a door for the runtime.
 */
@NullMarked
package dev.tasklight.comm.internal.failure;

import org.jspecify.annotations.NullMarked;
