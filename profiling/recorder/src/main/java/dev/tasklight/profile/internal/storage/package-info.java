/** The way from a thread's ring to its rank's files, and the directory that they are in. */
@NullMarked
package dev.tasklight.profile.internal.storage;

import org.jspecify.annotations.NullMarked;
