/** Tiled Cholesky factorisation. The task graph is in {@code CholeskyGraph}. */
@NullMarked
package dev.tasklight.workloads.internal.cholesky;

import org.jspecify.annotations.NullMarked;
