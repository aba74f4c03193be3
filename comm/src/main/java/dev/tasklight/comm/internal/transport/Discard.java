package dev.tasklight.comm.internal.transport;

import java.nio.ByteBuffer;

/** The receiver of a transport that is closing. */
public enum Discard implements Transport.Receiver {
  ALL;

  @Override
  public void onFrame(int peer, int tag, ByteBuffer frame) {}

  @Override
  public void onPeerLost(int peer, String reason) {}
}
