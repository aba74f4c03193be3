/** A graph as the program declared it, with its types erased. Nothing here runs. */
@NullMarked
package dev.tasklight.internal.model;

import org.jspecify.annotations.NullMarked;
