/** The part of a trace that an analysis reads, and how the job ended. It may use {@code model}. */
@NullMarked
package dev.tasklight.analysis.internal.window;

import org.jspecify.annotations.NullMarked;
