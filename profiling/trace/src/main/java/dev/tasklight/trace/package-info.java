/**
 * Reads Tasklight traces. Start at {@link dev.tasklight.trace.Trace#open}.
 *
 * <p>All times are nanoseconds on one clock, counted from the instant when the first rank began to
 * record. Records and enums here may gain members in later versions, and only {@link
 * dev.tasklight.trace.TraceVisitor} is meant to be implemented by users.
 */
@NullMarked
package dev.tasklight.trace;

import org.jspecify.annotations.NullMarked;
