/** Writes a trace in the formats of other tools. */
@NullMarked
package dev.tasklight.analysis.internal.export;

import org.jspecify.annotations.NullMarked;
