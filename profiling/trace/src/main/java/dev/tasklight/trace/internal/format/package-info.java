/** The bytes of a trace: layouts and their writers. docs/trace-format.md is the specification. */
@NullMarked
package dev.tasklight.trace.internal.format;

import org.jspecify.annotations.NullMarked;
