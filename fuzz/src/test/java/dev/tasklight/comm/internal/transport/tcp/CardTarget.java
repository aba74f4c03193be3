package dev.tasklight.comm.internal.transport.tcp;

import dev.tasklight.fuzz.FuzzTarget;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.List;

/** The word in which rank 0 gives its address and the job's secret. Nothing is dialled. */
public final class CardTarget implements FuzzTarget {
  private final SecureRandom random = new SecureRandom();

  @Override
  public List<byte[]> seeds() {
    return FuzzTarget.utf8("7f000001,40000,5ec2e7", "00000000000000000000000000000001,1,00");
  }

  @Override
  public boolean accepts(byte[] input) throws IOException {
    BusinessCard card;
    try {
      card = BusinessCard.parse(new String(input, StandardCharsets.UTF_8));
      card.jobSecret(random);
    } catch (IOException e) {
      return FuzzTarget.refusal(e);
    }
    FuzzTarget.check(
        BusinessCard.parse(card.toWord()).equals(card), "a card survives another trip");
    return true;
  }
}
