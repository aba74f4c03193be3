package dev.tasklight.comm.internal.launch;

import dev.tasklight.fuzz.FuzzTarget;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;

/** A PMI-1 server's reply to a request for a value, which arrives a few bytes at a time. */
public final class PmiTarget implements FuzzTarget {
  private static final int PIECE_BYTES = 29;

  @Override
  public List<byte[]> seeds() {
    return FuzzTarget.utf8(
        "cmd=get_result rc=0 msg=success value=7f000001,40000,\n", "cmd=get_result value=mpi\n");
  }

  @Override
  public boolean accepts(byte[] input) {
    ByteArrayInputStream server = new ByteArrayInputStream(input);
    try {
      String value = Pmi1Reply.read(into -> readPiece(server, into)).field("value");
      FuzzTarget.check(!value.contains(" "), "a value is one word");
      return true;
    } catch (IOException e) {
      return FuzzTarget.refusal(e);
    }
  }

  private static int readPiece(ByteArrayInputStream server, byte[] into) throws EOFException {
    if (server.available() == 0) {
      throw new EOFException("the server has hung up");
    }
    return server.read(into, 0, PIECE_BYTES);
  }
}
