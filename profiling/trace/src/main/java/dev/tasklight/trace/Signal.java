package dev.tasklight.trace;

/**
 * A signal that began to end a rank's process. Launchers send SIGTERM to the other ranks when one
 * dies, so an incomplete rank without a signal is the likelier to have died first.
 *
 * <pre>{@code
 * trace.signals().forEach(got -> System.out.println("rank " + got.rank() + ": " + got.name()));
 * }</pre>
 *
 * @param name such as {@code SIGTERM}
 */
public record Signal(int rank, long timeNs, String name) {}
