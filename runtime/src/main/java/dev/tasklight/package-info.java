/**
 * Task graphs that span the ranks of a job. Start at {@link dev.tasklight.World}.
 *
 * <p>Programs implement only {@link dev.tasklight.Codec} and callbacks. The other interfaces are
 * implemented by the runtime, and may gain methods.
 */
@NullMarked
package dev.tasklight;

import org.jspecify.annotations.NullMarked;
