/** Jacobi iteration for Laplace's equation on a tiled square, with halo exchange. */
@NullMarked
package dev.tasklight.workloads.internal.jacobi;

import org.jspecify.annotations.NullMarked;
