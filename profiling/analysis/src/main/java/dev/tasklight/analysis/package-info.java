/**
 * The door to the analyses, for the {@code tasklight} command: {@link
 * dev.tasklight.analysis.Analyses} has one function for each of its commands. This is not part of
 * the public API. It may use every internal package of this module, and none of those uses it.
 */
@NullMarked
package dev.tasklight.analysis;

import org.jspecify.annotations.NullMarked;
