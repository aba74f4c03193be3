/** Paje, in StarPU's layout. It may use {@code export} and whatever that may use. */
@NullMarked
package dev.tasklight.analysis.internal.export.paje;

import org.jspecify.annotations.NullMarked;
