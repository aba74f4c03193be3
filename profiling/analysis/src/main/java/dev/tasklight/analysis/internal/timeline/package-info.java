/**
 * Reduces a trace's events to the slices, messages, marks and samples that timeline formats share.
 * It may use {@code graph}, {@code window} and {@code model}.
 */
@NullMarked
package dev.tasklight.analysis.internal.timeline;

import org.jspecify.annotations.NullMarked;
