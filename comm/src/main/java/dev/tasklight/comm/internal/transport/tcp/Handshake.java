package dev.tasklight.comm.internal.transport.tcp;

import dev.tasklight.comm.internal.transport.tcp.JobSecret.Role;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/**
 * One end's part in proving that both ends belong to the job.
 *
 * <pre>
 * listener: challenge   version:4  nonce:16
 * dialler:  response    rank:4  nonce:16  proof:32
 * listener: welcome     proof:32      only if it takes the connection
 * </pre>
 */
final class Handshake {
  /** "TLT" and the version of the protocol. */
  static final int VERSION = 0x544c5401;

  static final int CHALLENGE_BYTES = Integer.BYTES + JobSecret.NONCE_BYTES;
  static final int RESPONSE_BYTES = Integer.BYTES + JobSecret.NONCE_BYTES + JobSecret.PROOF_BYTES;
  static final int WELCOME_BYTES = JobSecret.PROOF_BYTES;
  static final int STRANGER = -1;

  private final JobSecret secret;
  private final int rank;
  private final byte[] ownNonce;
  private final byte[] otherNonce = new byte[JobSecret.NONCE_BYTES];

  Handshake(JobSecret secret, int rank) {
    this.secret = secret;
    this.rank = rank;
    this.ownNonce = secret.nonce();
  }

  byte[] challenge() {
    return ByteBuffer.allocate(CHALLENGE_BYTES).putInt(VERSION).put(ownNonce).array();
  }

  /** Returns null if the other end does not speak this protocol. */
  byte @Nullable [] respondTo(ByteBuf challenge, int listener) {
    if (challenge.readInt() != VERSION) {
      return null;
    }
    challenge.readBytes(otherNonce);
    byte[] proof = secret.proof(Role.DIALLER, rank, listener, ownNonce, otherNonce);
    return ByteBuffer.allocate(RESPONSE_BYTES).putInt(rank).put(ownNonce).put(proof).array();
  }

  /** Returns the dialler's rank, or {@link #STRANGER}. */
  int identify(ByteBuf response) {
    int dialler = response.readInt();
    response.readBytes(otherNonce);
    byte[] expected = secret.proof(Role.DIALLER, dialler, rank, otherNonce, ownNonce);
    return startsWith(response, expected) ? dialler : STRANGER;
  }

  byte[] welcome(int dialler) {
    return secret.proof(Role.LISTENER, dialler, rank, otherNonce, ownNonce);
  }

  boolean isWelcomeFrom(ByteBuf welcome, int listener) {
    return startsWith(welcome, secret.proof(Role.LISTENER, rank, listener, ownNonce, otherNonce));
  }

  private static boolean startsWith(ByteBuf input, byte[] proof) {
    byte[] given = new byte[proof.length];
    input.readBytes(given);
    return MessageDigest.isEqual(given, proof);
  }
}
