/**
 * Reads Tasklight traces. Start at {@link dev.tasklight.trace.Trace#open}.
 *
 * <p>All times are nanoseconds on one clock, counted from the instant when the first rank began to
 * record.
 *
 * <p>Programs implement only {@link dev.tasklight.trace.TraceVisitor}. In later versions the other
 * interfaces may gain methods, records may gain components, and enums may gain constants.
 */
@NullMarked
package dev.tasklight.trace;

import org.jspecify.annotations.NullMarked;
