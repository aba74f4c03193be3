/**
 * A graph as the program declared it, with its types erased. Nothing here runs. It may use {@code
 * key} and {@code codec}.
 */
@NullMarked
package dev.tasklight.internal.model;

import org.jspecify.annotations.NullMarked;
