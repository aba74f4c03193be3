/**
 * The catalog of all programs, and those that fit in one class. It may use the harness and the
 * packages of the larger programs.
 */
@NullMarked
package dev.tasklight.workloads.internal.programs;

import org.jspecify.annotations.NullMarked;
