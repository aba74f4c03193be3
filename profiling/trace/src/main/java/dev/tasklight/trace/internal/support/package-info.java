/**
 * Small things that several modules need, written once: the call tree, the parser of units, the
 * text table, the handling of text that users wrote, the log, and what {@code /proc} shows of a
 * process. It uses only the JDK.
 *
 * <p>This package is a door: every module of Tasklight may use it.
 */
@NullMarked
package dev.tasklight.trace.internal.support;

import org.jspecify.annotations.NullMarked;
