package dev.tasklight.trace;

/**
 * A part of a trace that could not be read.
 *
 * @param rank whose events are lost, or -1 if that is not known
 */
public record Damage(String file, int rank, String description) {}
