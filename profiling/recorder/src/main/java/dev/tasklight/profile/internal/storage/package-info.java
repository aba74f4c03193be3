/**
 * The way from a thread's ring to its rank's files, and the directory that they are in. It may use
 * {@code config}.
 */
@NullMarked
package dev.tasklight.profile.internal.storage;

import org.jspecify.annotations.NullMarked;
