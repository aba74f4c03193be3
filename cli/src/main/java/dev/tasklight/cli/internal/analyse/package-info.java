/**
 * The commands that read traces. Each declares its options and calls one function of {@code
 * Analyses}. It may use {@code command} and the door of the analyses.
 */
@NullMarked
package dev.tasklight.cli.internal.analyse;

import org.jspecify.annotations.NullMarked;
