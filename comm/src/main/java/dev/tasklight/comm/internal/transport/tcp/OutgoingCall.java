package dev.tasklight.comm.internal.transport.tcp;

import io.netty.buffer.ByteBuf;

/** A connection that we opened, until the peer welcomes it. */
final class OutgoingCall implements Connection.Reader {
  private static final String IMPOSTOR = "what listens at its address is not of this job";

  private final Link link;
  private final Connection connection;
  private final Handshake handshake;
  private boolean responded;

  OutgoingCall(Link link, Connection connection, Handshake handshake) {
    this.link = link;
    this.connection = connection;
    this.handshake = handshake;
  }

  @Override
  public void onInput() {
    ByteBuf input = connection.input().netty();
    if (!responded && input.readableBytes() >= Handshake.CHALLENGE_BYTES) {
      byte[] response = handshake.respondTo(input, link.peer);
      if (response == null) {
        rejectImpostor();
        return;
      }
      connection.write(response);
      responded = true;
    }
    if (responded && input.readableBytes() >= Handshake.WELCOME_BYTES) {
      if (handshake.isWelcomeFrom(input, link.peer)) {
        link.adopt(connection);
      } else {
        rejectImpostor();
      }
    }
  }

  @Override
  public void onClosed(String reason) {
    if (connection.answered) {
      link.redial();
    } else {
      link.onRefused(reason);
    }
  }

  private void rejectImpostor() {
    connection.close();
    link.onRefused(IMPOSTOR);
  }
}
