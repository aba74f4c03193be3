/**
 * Implements the public interfaces. Builders write a declaration into the model, and handles pass
 * the program's calls on to the running graph. It may use {@code run} and below.
 *
 * <p>Types are checked where a graph is declared, so the casts to the untyped model cannot fail.
 */
@NullMarked
package dev.tasklight.internal.api;

import org.jspecify.annotations.NullMarked;
