/**
 * The event sink, and the door for comm and the runtime: all that they call for an event is on
 * {@code ThreadRecorder} and {@code Recorder}. It may use {@code measure}, {@code storage} and
 * {@code config}.
 */
@NullMarked
package dev.tasklight.profile.internal.record;

import org.jspecify.annotations.NullMarked;
