/**
 * Performance counters with HPX's names: where they are kept, and how sets of them are read. It may
 * use {@code services.peers}, {@code control}, {@code record} and {@code config}.
 */
@NullMarked
package dev.tasklight.profile.internal.services.counters;

import org.jspecify.annotations.NullMarked;
