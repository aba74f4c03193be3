package dev.tasklight.comm.internal.transport.tcp;

import dev.tasklight.fuzz.FuzzTarget;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;

/** What the other end of a new connection sends, given to a listener and to a dialler. */
public final class HandshakeTarget implements FuzzTarget {
  private static final int LISTENER = 0;
  private static final int DIALLER = 3;

  /** Makes every nonce the same, so that one exchange stays valid as a seed. */
  private static final class Unrandom extends SecureRandom {
    private static final long serialVersionUID = 1;

    @Override
    public void nextBytes(byte[] bytes) {
      Arrays.fill(bytes, (byte) 7);
    }
  }

  private final JobSecret secret = new JobSecret("fuzz", new Unrandom());
  private final byte[] fromDialler;
  private final byte[] fromListener;

  public HandshakeTarget() {
    Handshake listener = new Handshake(secret, LISTENER);
    byte[] challenge = listener.challenge();
    fromDialler =
        new Handshake(secret, DIALLER).respondTo(Unpooled.wrappedBuffer(challenge), LISTENER);
    byte[] welcome = listener.welcome(listener.identify(Unpooled.wrappedBuffer(fromDialler)));
    fromListener =
        ByteBuffer.allocate(challenge.length + welcome.length).put(challenge).put(welcome).array();
  }

  @Override
  public List<byte[]> seeds() {
    return List.of(fromDialler, fromListener);
  }

  @Override
  public boolean accepts(byte[] input) {
    boolean byListener = listenerTakes(Unpooled.wrappedBuffer(input));
    boolean byDialler = diallerTakes(Unpooled.wrappedBuffer(input));
    FuzzTarget.check(byListener == startsWith(input, fromDialler), "only the dialler is let in");
    FuzzTarget.check(byDialler == startsWith(input, fromListener), "only the listener is trusted");
    return byListener || byDialler;
  }

  private boolean listenerTakes(ByteBuf input) {
    return input.readableBytes() >= Handshake.RESPONSE_BYTES
        && new Handshake(secret, LISTENER).identify(input) != Handshake.STRANGER;
  }

  private boolean diallerTakes(ByteBuf input) {
    Handshake dialler = new Handshake(secret, DIALLER);
    return input.readableBytes() >= Handshake.CHALLENGE_BYTES
        && dialler.respondTo(input, LISTENER) != null
        && input.readableBytes() >= Handshake.WELCOME_BYTES
        && dialler.isWelcomeFrom(input, LISTENER);
  }

  private static boolean startsWith(byte[] input, byte[] start) {
    return input.length >= start.length
        && Arrays.equals(input, 0, start.length, start, 0, start.length);
  }
}
