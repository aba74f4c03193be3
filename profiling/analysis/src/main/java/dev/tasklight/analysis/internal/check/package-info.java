/** Tells whether a trace is whole. What the user chose to leave out is a cut, and no loss. */
@NullMarked
package dev.tasklight.analysis.internal.check;

import org.jspecify.annotations.NullMarked;
