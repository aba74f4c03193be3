package dev.tasklight;

import java.util.concurrent.atomic.AtomicInteger;

/** A codec of arrays that counts how often it is used. */
final class CountingCodec implements Codec<double[]> {
  final AtomicInteger encodes = new AtomicInteger();
  final AtomicInteger decodes = new AtomicInteger();
  final AtomicInteger copies = new AtomicInteger();

  @Override
  public void encode(double[] value, Encoder out) {
    encodes.incrementAndGet();
    Codecs.DOUBLES.encode(value, out);
  }

  @Override
  public double[] decode(Decoder in) {
    decodes.incrementAndGet();
    return Codecs.DOUBLES.decode(in);
  }

  @Override
  public double[] copy(double[] value) {
    copies.incrementAndGet();
    return value.clone();
  }
}
