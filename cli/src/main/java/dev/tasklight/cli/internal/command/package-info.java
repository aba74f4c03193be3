/** What all subcommands share: their output and their errors. It uses nothing else of Tasklight. */
@NullMarked
package dev.tasklight.cli.internal.command;

import org.jspecify.annotations.NullMarked;
