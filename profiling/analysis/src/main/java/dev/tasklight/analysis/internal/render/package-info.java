/**
 * Turns the results of analyses into text and JSON, whatever the locale, and writes files safely.
 * It may use the analyses, but none of them may use it.
 */
@NullMarked
package dev.tasklight.analysis.internal.render;

import org.jspecify.annotations.NullMarked;
