/** A rank's life: its options, joining the job, its threads, and leaving, in order or not. */
@NullMarked
package dev.tasklight.internal.world;

import org.jspecify.annotations.NullMarked;
