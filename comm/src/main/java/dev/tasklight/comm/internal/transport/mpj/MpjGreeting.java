package dev.tasklight.comm.internal.transport.mpj;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** Waits for this rank's niodev to connect, and turns away anything else that finds the port. */
final class MpjGreeting {
  private static final byte[] GREETING = "Sending Info".getBytes(UTF_8);
  private static final int CHECK_INIT_MS = 100;

  private MpjGreeting() {}

  /** Returns the first connection that greets as niodev does, with the greeting read. */
  static Socket await(ServerSocket server, Future<?> init, Duration perCaller, Duration inAll)
      throws IOException, InterruptedException, ExecutionException {
    server.setSoTimeout(CHECK_INIT_MS);
    long deadlineNs = System.nanoTime() + inAll.toNanos();
    while (!init.isDone() && System.nanoTime() - deadlineNs < 0) {
      try {
        Socket caller = server.accept();
        if (greets(caller, perCaller)) {
          return caller;
        }
        caller.close();
      } catch (SocketTimeoutException notYet) {
        // Time to look at init again.
      }
    }
    if (init.isDone()) {
      init.get();
    }
    throw new IOException("MPJ Express did not ask for its peers in the way that 0.44 does");
  }

  private static boolean greets(Socket caller, Duration patience) {
    try {
      caller.setSoTimeout((int) patience.toMillis());
      DataInputStream in = new DataInputStream(caller.getInputStream());
      return in.readUnsignedShort() == GREETING.length
          && Arrays.equals(in.readNBytes(GREETING.length), GREETING);
    } catch (IOException silentOrGone) {
      return false;
    }
  }
}
