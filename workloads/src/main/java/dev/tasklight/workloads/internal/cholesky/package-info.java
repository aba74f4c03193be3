/**
 * Tiled Cholesky factorisation, whose task graph is in {@code CholeskyGraph}. It may use the
 * harness.
 */
@NullMarked
package dev.tasklight.workloads.internal.cholesky;

import org.jspecify.annotations.NullMarked;
