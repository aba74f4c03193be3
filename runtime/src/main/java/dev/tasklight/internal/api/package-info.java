/**
 * The typed faces of the public interfaces. Types are checked where a graph is declared, so the
 * casts between them and the untyped model cannot fail.
 */
@NullMarked
package dev.tasklight.internal.api;

import org.jspecify.annotations.NullMarked;
