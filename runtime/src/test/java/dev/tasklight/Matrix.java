package dev.tasklight;

/** A value that is no record, with a codec of the program's own that writes number by number. */
final class Matrix {
  static final Codec<Matrix> CODEC =
      new Codec<>() {
        @Override
        public void encode(Matrix matrix, Encoder out) {
          out.writeInt(matrix.cells.length);
          for (double cell : matrix.cells) {
            out.writeDouble(cell);
          }
        }

        @Override
        public Matrix decode(Decoder in) {
          return new Matrix(Codecs.DOUBLES.decode(in));
        }
      };

  final double[] cells;
  private Double cachedFirst;

  Matrix(double... cells) {
    this.cells = cells;
  }

  /** Reads the matrix, and fills a cache on the way. */
  double first() {
    if (cachedFirst == null) {
      cachedFirst = cells[0];
    }
    return cachedFirst;
  }
}
