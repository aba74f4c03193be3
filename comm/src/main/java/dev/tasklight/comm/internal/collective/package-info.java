/**
 * Blocking calls that all ranks make together, such as barriers and reductions, over one tree of
 * ranks. It may use {@code failure}, {@code message} and {@code wire}.
 *
 * <p>This package is a door for the runtime.
 */
@NullMarked
package dev.tasklight.comm.internal.collective;

import org.jspecify.annotations.NullMarked;
