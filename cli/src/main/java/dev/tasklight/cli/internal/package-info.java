/**
 * The entry point of the {@code tasklight} command, and the demo, which is made of other commands.
 * It may use the packages inside this one, which have a class for each subcommand.
 */
@NullMarked
package dev.tasklight.cli.internal;

import org.jspecify.annotations.NullMarked;
