package dev.tasklight.analysis.internal.store;

/**
 * Short byte strings, in any number. A string of up to 7 bytes, as most keys are, is packed into
 * its handle and takes no storage.
 */
public final class ByteStrings {
  private static final int INLINE_BYTES = 7;

  private final Longs words;

  public ByteStrings(Scratch scratch) {
    words = new Longs(scratch);
  }

  /** Stores a part of an array and returns a handle for {@link #get}. */
  public long add(byte[] bytes, int from, int to) {
    int length = to - from;
    if (length <= INLINE_BYTES) {
      return (long) length << 56 | pack(bytes, from, to);
    }
    long start = words.size();
    words.add(length);
    for (int at = from; at < to; at += Long.BYTES) {
      words.add(pack(bytes, at, Math.min(to, at + Long.BYTES)));
    }
    return ~start;
  }

  public int length(long handle) {
    return (int) (handle >= 0 ? handle >>> 56 : words.get(~handle));
  }

  /** A number that is equal for equal strings, and hardly ever for others. */
  public long hash(long handle) {
    if (handle >= 0) {
      return handle;
    }
    long hash = 0;
    long last = ~handle + (length(handle) + Long.BYTES - 1) / Long.BYTES;
    for (long word = ~handle; word <= last; word++) {
      hash = Fingerprints.mix(hash + words.get(word));
    }
    return hash;
  }

  public byte[] get(long handle) {
    boolean inline = handle >= 0;
    byte[] bytes = new byte[length(handle)];
    for (int i = 0; i < bytes.length; i++) {
      long word = inline ? handle : words.get(~handle + 1 + i / Long.BYTES);
      bytes[i] = (byte) (word >>> (8 * (i % Long.BYTES)));
    }
    return bytes;
  }

  private static long pack(byte[] bytes, int from, int to) {
    long word = 0;
    for (int i = to - 1; i >= from; i--) {
      word = word << 8 | (bytes[i] & 0xFF);
    }
    return word;
  }
}
