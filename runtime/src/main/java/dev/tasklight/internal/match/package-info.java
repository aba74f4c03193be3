/**
 * Holds a task on its own rank until it can run. {@code Matcher} brings its inputs together, and
 * {@code Admission} then takes it past its gates and its limit. It may use {@code task} and below.
 */
@NullMarked
package dev.tasklight.internal.match;

import org.jspecify.annotations.NullMarked;
