/**
 * Writes a trace in the formats of other tools: the driver, and the formats that are a single
 * class. A larger format has a package inside this one. It may use {@code timeline}, {@code
 * render}, {@code graph} and the packages below that.
 */
@NullMarked
package dev.tasklight.analysis.internal.export;

import org.jspecify.annotations.NullMarked;
