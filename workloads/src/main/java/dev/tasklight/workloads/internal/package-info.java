/**
 * The bundled programs, to read and to copy from, and the little that they share: options, input
 * files and results. A program of several classes has a package of its own.
 */
@NullMarked
package dev.tasklight.workloads.internal;

import org.jspecify.annotations.NullMarked;
