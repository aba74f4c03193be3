package dev.tasklight;

/**
 * Where a {@link Codec} writes. It grows in pieces, so a value needs no single large buffer.
 * Nothing marks where an array ends, so write its length first:
 *
 * <pre>{@code
 * out.writeInt(cells.length);
 * out.writeDoubles(cells, 0, cells.length);
 * }</pre>
 */
public interface Encoder {
  void writeBoolean(boolean value);

  void writeByte(byte value);

  void writeInt(int value);

  void writeLong(long value);

  void writeFloat(float value);

  void writeDouble(double value);

  void writeString(String value);

  /** Writes the elements, but not their number. So do the other array methods. */
  void writeBytes(byte[] values, int offset, int count);

  void writeInts(int[] values, int offset, int count);

  void writeLongs(long[] values, int offset, int count);

  void writeFloats(float[] values, int offset, int count);

  void writeDoubles(double[] values, int offset, int count);
}
