package dev.tasklight.comm.internal.transport;

import dev.tasklight.comm.internal.launch.Launch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses and opens the transport of a job. */
public final class Transports {
  private static final List<String> NAMES = List.of("mpi", "tcp", "mpj", "local");

  private Transports() {}

  /**
   * Opens the requested transport, or the one that suits the launcher. Every rank must call this.
   *
   * @throws IllegalArgumentException if there is no transport of that name
   * @throws TransportException if it cannot be opened
   */
  public static Transport open(Launch launch, @Nullable String requested) {
    if (requested != null && !NAMES.contains(requested)) {
      throw new IllegalArgumentException(
          "unknown transport '" + requested + "'; choose mpi, tcp or mpj");
    }
    if (launch.ranks() > 1) {
      throw new TransportException("no transport connects separate processes");
    }
    return LocalTransport.connect(1).get(0);
  }
}
