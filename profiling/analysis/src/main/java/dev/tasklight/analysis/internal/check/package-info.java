/**
 * Tells whether a trace is whole. What the user chose to leave out does not count as lost. It may
 * use {@code window}, {@code model} and {@code store}.
 */
@NullMarked
package dev.tasklight.analysis.internal.check;

import org.jspecify.annotations.NullMarked;
