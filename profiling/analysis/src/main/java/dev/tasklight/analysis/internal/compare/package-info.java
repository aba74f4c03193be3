/**
 * Compares runs: {@code diff} between two versions, and {@code scaling} over several sizes. It may
 * use {@code diagnose} and the packages below that.
 */
@NullMarked
package dev.tasklight.analysis.internal.compare;

import org.jspecify.annotations.NullMarked;
