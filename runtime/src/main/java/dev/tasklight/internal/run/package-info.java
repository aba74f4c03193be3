/** A graph's life across ranks: agreeing to start it, its epochs and fences, and its end. */
@NullMarked
package dev.tasklight.internal.run;

import org.jspecify.annotations.NullMarked;
