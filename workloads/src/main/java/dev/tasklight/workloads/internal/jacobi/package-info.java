/** Jacobi iteration for Laplace's equation on tiles that exchange halos. It may use the harness. */
@NullMarked
package dev.tasklight.workloads.internal.jacobi;

import org.jspecify.annotations.NullMarked;
