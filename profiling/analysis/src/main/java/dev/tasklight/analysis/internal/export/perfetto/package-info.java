/** Perfetto's protocol buffers. It may use {@code export} and whatever that may use. */
@NullMarked
package dev.tasklight.analysis.internal.export.perfetto;

import org.jspecify.annotations.NullMarked;
