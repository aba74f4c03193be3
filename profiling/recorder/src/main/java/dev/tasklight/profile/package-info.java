/**
 * Annotations and counters for users' code. They cost next to nothing unless a profile is asked
 * for.
 *
 * <p>Regions, loops, lanes and counters are only names, and belong in static fields. Their calls
 * act on the calling thread's rank or, on a thread that has none, on the process's only rank.
 */
@NullMarked
package dev.tasklight.profile;

import org.jspecify.annotations.NullMarked;
