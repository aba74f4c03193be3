/**
 * Annotations and counters for users' code. They cost next to nothing unless a profile is asked
 * for.
 *
 * <p>Regions, loops, lanes and counters are only names, and belong in static fields. Their calls
 * act on the calling thread's rank or, on a thread that has none, on the process's only rank.
 *
 * <p>Programs implement only callbacks. In later versions the other interfaces may gain methods,
 * records may gain components, and enums may gain constants.
 */
@NullMarked
package dev.tasklight.profile;

import org.jspecify.annotations.NullMarked;
