/**
 * The {@code report} item: a tree of times, built from chunks as they drain, and its renderings.
 */
@NullMarked
package dev.tasklight.profile.internal.report;

import org.jspecify.annotations.NullMarked;
