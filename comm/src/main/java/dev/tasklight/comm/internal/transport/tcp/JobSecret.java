package dev.tasklight.comm.internal.transport.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tasklight.comm.internal.transport.TransportException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** What only the ranks of one job know. It never crosses a connection: proofs of it do. */
final class JobSecret {
  static final int NONCE_BYTES = 16;
  static final int PROOF_BYTES = 32;
  private static final String ALGORITHM = "HmacSHA256";

  /** Who gives a proof, so that one side's cannot be played back as the other's. */
  enum Role {
    DIALLER,
    LISTENER
  }

  private final SecureRandom random;
  private final Mac mac;

  JobSecret(String secret, SecureRandom random) {
    this.random = random;
    try {
      mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(secret.getBytes(UTF_8), ALGORITHM));
    } catch (GeneralSecurityException e) {
      throw new TransportException("this JDK cannot compute " + ALGORITHM, e);
    }
  }

  static String invent(SecureRandom random) {
    byte[] secret = new byte[PROOF_BYTES];
    random.nextBytes(secret);
    return HexFormat.of().formatHex(secret);
  }

  byte[] nonce() {
    byte[] nonce = new byte[NONCE_BYTES];
    random.nextBytes(nonce);
    return nonce;
  }

  byte[] proof(Role role, int dialler, int listener, byte[] diallerNonce, byte[] listenerNonce) {
    mac.update(role.name().getBytes(UTF_8));
    mac.update(ByteBuffer.allocate(2 * Integer.BYTES).putInt(dialler).putInt(listener).array());
    mac.update(diallerNonce);
    return mac.doFinal(listenerNonce);
  }
}
