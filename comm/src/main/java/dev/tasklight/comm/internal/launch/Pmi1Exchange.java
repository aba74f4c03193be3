package dev.tasklight.comm.internal.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import dev.tasklight.comm.internal.transport.Exchange;
import dev.tasklight.comm.internal.transport.Libc;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Speaks PMI-1, one line each way, on the socket that Hydra or srun left open for this rank. */
final class Pmi1Exchange implements Exchange {
  private static final int INTERRUPTED = 4;

  private final NativeLibrary libc = Libc.process();
  private final int socket;
  private final int rank;
  private final int ranks;
  private final String store;
  private int round;

  Pmi1Exchange(int socket, int rank, int ranks) throws IOException {
    this.socket = socket;
    this.rank = rank;
    this.ranks = ranks;
    ask("cmd=init pmi_version=1 pmi_subversion=1");
    store = ask("cmd=get_my_kvsname").field("kvsname");
  }

  /** The name of the job's key-value store, which is Hydra's only name for the job. */
  String store() {
    return store;
  }

  @Override
  public List<String> allGather(String word) throws IOException {
    String key = " kvsname=" + store + " key=tasklight-" + round++ + "-";
    ask("cmd=put" + key + rank + " value=" + word);
    ask("cmd=barrier_in");
    return new FetchedWords(ranks, peer -> ask("cmd=get" + key + peer).field("value"));
  }

  @Override
  public void finish() {
    try {
      ask("cmd=finalize");
    } catch (IOException launcherIsGone) {
      // Then nobody is left to tell.
    }
  }

  @Override
  public void finishAfterMpi() {
    // MPI_Finalize has said it on the same socket, and closed that.
  }

  private Pmi1Reply ask(String request) throws IOException {
    byte[] line = (request + "\n").getBytes(UTF_8);
    for (int sent = 0; sent < line.length; ) {
      sent += transfer("write", Arrays.copyOfRange(line, sent, line.length));
    }
    return Pmi1Reply.read(piece -> transfer("read", piece));
  }

  private int transfer(String function, byte[] bytes) throws IOException {
    while (true) {
      long moved =
          libc.getFunction(function).invokeLong(new Object[] {socket, bytes, (long) bytes.length});
      if (moved > 0) {
        return (int) moved;
      }
      if (moved == 0 || Native.getLastError() != INTERRUPTED) {
        throw new IOException(
            "the launcher's socket (PMI_FD="
                + socket
                + ") is closed; a wrapper script must pass it"
                + " on, and a process can join its job only once");
      }
    }
  }
}
