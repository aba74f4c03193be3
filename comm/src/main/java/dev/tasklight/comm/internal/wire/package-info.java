/** The bytes of a message: little-endian numbers and varints, held in frame-sized segments. */
@NullMarked
package dev.tasklight.comm.internal.wire;

import org.jspecify.annotations.NullMarked;
