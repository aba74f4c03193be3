/** The {@code tasklight} command, with one class for each subcommand. */
@NullMarked
package dev.tasklight.cli.internal;

import org.jspecify.annotations.NullMarked;
