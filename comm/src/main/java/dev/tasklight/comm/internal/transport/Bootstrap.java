package dev.tasklight.comm.internal.transport;

import java.io.IOException;
import java.time.Duration;

/** What a transport needs from the launcher in order to find the other ranks. */
public interface Bootstrap {
  int rank();

  int ranks();

  /** The ranks on this host, this one included. */
  int localRanks();

  boolean isOnOneHost();

  Environment environment();

  /** The arguments that the launcher put before the program's own. Only mpjrun has any. */
  String[] launcherArgs();

  /** How long a rank waits for the others to start. */
  Duration startTimeout();

  /** Opens the exchange of the directory that the user named, or else the launcher's. */
  Exchange openExchange() throws IOException;
}
