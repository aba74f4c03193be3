/** Starts the bundled programs by name. They use only Tasklight's public API. */
@NullMarked
package dev.tasklight.examples;

import org.jspecify.annotations.NullMarked;
