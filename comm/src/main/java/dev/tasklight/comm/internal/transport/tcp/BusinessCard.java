package dev.tasklight.comm.internal.transport.tcp;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.util.HexFormat;

/**
 * The address that a rank publishes to the others at the start. Rank 0's also has the job's secret.
 */
record BusinessCard(InetSocketAddress address, String secret) {
  static BusinessCard parse(String word) throws IOException {
    String[] fields = word.split(",", -1);
    try {
      InetAddress host = InetAddress.getByAddress(HexFormat.of().parseHex(fields[0]));
      return new BusinessCard(new InetSocketAddress(host, Integer.parseInt(fields[1])), fields[2]);
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new IOException("a rank gave no tcp address; all ranks must use the same transport", e);
    }
  }

  /** The secret of rank 0's card. */
  JobSecret jobSecret(SecureRandom random) throws IOException {
    if (secret.isEmpty()) {
      throw new IOException("rank 0 gave no secret with its tcp address");
    }
    return new JobSecret(secret, random);
  }

  String toWord() {
    String host = HexFormat.of().formatHex(address.getAddress().getAddress());
    return host + "," + address.getPort() + "," + secret;
  }
}
