package dev.tasklight;

/**
 * Where a {@link Codec} reads what it wrote to an {@link Encoder}, in the same order. Reading past
 * the end throws, and leaving bytes unread fails the run.
 *
 * <pre>{@code
 * double[] cells = new double[in.readInt()];
 * in.readDoubles(cells, 0, cells.length);
 * }</pre>
 */
public interface Decoder {
  boolean readBoolean();

  byte readByte();

  int readInt();

  long readLong();

  float readFloat();

  double readDouble();

  String readString();

  void readBytes(byte[] into, int offset, int count);

  void readInts(int[] into, int offset, int count);

  void readLongs(long[] into, int offset, int count);

  void readFloats(float[] into, int offset, int count);

  void readDoubles(double[] into, int offset, int count);
}
