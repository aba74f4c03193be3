/** Chooses the part of a trace that an analysis reads. */
@NullMarked
package dev.tasklight.analysis.internal.select;

import org.jspecify.annotations.NullMarked;
