/**
 * Puts the clocks of all ranks on one time line. It knows nothing of files, and may use {@code
 * format} for the fields of a stored map.
 */
@NullMarked
package dev.tasklight.trace.internal.clock;

import org.jspecify.annotations.NullMarked;
