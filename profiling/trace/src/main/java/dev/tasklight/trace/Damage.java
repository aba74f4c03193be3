package dev.tasklight.trace;

/**
 * A part of a trace that could not be read. The reader skips it and goes on, so figures drawn from
 * a damaged trace may be too low. Chunks are checked as they are read, so ask after reading.
 *
 * <pre>{@code
 * trace.read(visitor);
 * trace.damage().forEach(lost -> System.err.println(lost.file() + ": " + lost.description()));
 * }</pre>
 *
 * @param rank whose events are lost, or -1 if that is not known
 */
public record Damage(String file, int rank, String description) {}
