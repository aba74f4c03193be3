/**
 * Starts, finds and ends the profiler of a rank. This is the runtime's door for all but events. It
 * may use every other package of the recorder.
 */
@NullMarked
package dev.tasklight.profile.internal.lifecycle;

import org.jspecify.annotations.NullMarked;
