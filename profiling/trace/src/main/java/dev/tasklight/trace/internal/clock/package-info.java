/** Puts the clocks of all ranks on one time line. Knows nothing of files. */
@NullMarked
package dev.tasklight.trace.internal.clock;

import org.jspecify.annotations.NullMarked;
