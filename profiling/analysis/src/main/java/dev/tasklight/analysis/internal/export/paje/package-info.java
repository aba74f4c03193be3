/** Paje for ViTE and StarVZ. It may use {@code export} and whatever that may use. */
@NullMarked
package dev.tasklight.analysis.internal.export.paje;

import org.jspecify.annotations.NullMarked;
