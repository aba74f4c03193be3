/**
 * The door for the command line: it checks a profile string, lists the built-in counters, and
 * speaks to a running job. It may use {@code storage} and {@code config}.
 */
@NullMarked
package dev.tasklight.profile.internal.control;

import org.jspecify.annotations.NullMarked;
