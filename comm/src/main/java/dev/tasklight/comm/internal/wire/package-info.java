/**
 * The bytes of a message: little-endian numbers and varints, held in segments of a frame's size. It
 * may use {@code transport}, for that size.
 *
 * <p>This package is a door for the runtime.
 */
@NullMarked
package dev.tasklight.comm.internal.wire;

import org.jspecify.annotations.NullMarked;
