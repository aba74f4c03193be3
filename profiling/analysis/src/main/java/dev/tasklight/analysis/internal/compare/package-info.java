/** Compares runs: {@code diff} between two versions, and {@code scaling} over several sizes. */
@NullMarked
package dev.tasklight.analysis.internal.compare;

import org.jspecify.annotations.NullMarked;
