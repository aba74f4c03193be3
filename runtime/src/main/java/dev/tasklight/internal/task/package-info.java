/**
 * What the packages above pass around: a send or a task ({@code Activation}), the templates and
 * inputs of a running graph ({@code Topology}), and whether its run has ended ({@code RunStatus}).
 * It may use {@code schedule} and below.
 */
@NullMarked
package dev.tasklight.internal.task;

import org.jspecify.annotations.NullMarked;
