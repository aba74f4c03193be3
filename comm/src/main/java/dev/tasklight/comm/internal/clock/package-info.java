/**
 * Measures this rank's clock against rank 0's, so that a trace can put all ranks on one time line.
 * It may use {@code message} and {@code wire}.
 *
 * <p>This package is a door for the runtime.
 */
@NullMarked
package dev.tasklight.comm.internal.clock;

import org.jspecify.annotations.NullMarked;
