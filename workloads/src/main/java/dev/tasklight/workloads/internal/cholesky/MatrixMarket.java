package dev.tasklight.workloads.internal.cholesky;

import static dev.tasklight.trace.internal.support.UserText.quote;

import dev.tasklight.workloads.internal.harness.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;

/** Streams the entries of a square, real matrix from a Matrix Market file. */
final class MatrixMarket {
  static final int LARGEST_ORDER = 1_000_000;

  /** Takes entries as they are stored. Rows and columns count from 0. */
  @FunctionalInterface
  interface Visitor {
    void entry(int i, int j, double value);
  }

  private final Lines lines;
  private final boolean sparse;
  private final boolean symmetric;
  private final int order;
  private final long entries;

  /** Reads up to the first entry. */
  MatrixMarket(InputStream in) throws IOException {
    lines = new Lines(in);
    List<String> banner = readBanner();
    require(banner.get(1), "object", "matrix");
    sparse = require(banner.get(2), "format", "coordinate", "array") == 0;
    require(banner.get(3), "field", "real", "double", "integer");
    symmetric = require(banner.get(4), "symmetry", "general", "symmetric", "hermitian") > 0;

    List<String> size = lines.nextData();
    if (size.size() != (sparse ? 3 : 2)) {
      throw lines.expected(sparse ? "'ROWS COLUMNS ENTRIES'" : "'ROWS COLUMNS'");
    }
    order = (int) lines.whole(size.get(0), "the number of rows", 1, LARGEST_ORDER);
    long columns = lines.whole(size.get(1), "the number of columns", 1, LARGEST_ORDER);
    if (columns != order) {
      throw lines.error("the matrix is " + order + " x " + columns + ", and must be square");
    }
    long dense = symmetric ? columns * (columns + 1) / 2 : columns * columns;
    entries = sparse ? lines.whole(size.get(2), "the number of entries", 0, 1L << 40) : dense;
  }

  int order() {
    return order;
  }

  /** Whether an entry stands for its mirror image too. */
  boolean isSymmetric() {
    return symmetric;
  }

  void forEachEntry(Visitor visitor) throws IOException {
    if (sparse) {
      readCoordinates(visitor);
    } else {
      readArray(visitor);
    }
    if (!lines.nextData().isEmpty()) {
      throw lines.error("more than the " + entries + " entries that the header announces");
    }
  }

  private void readCoordinates(Visitor visitor) throws IOException {
    for (long done = 0; done < entries; done++) {
      List<String> fields = nextEntry(done, 3, "'ROW COLUMN VALUE'");
      int i = (int) lines.whole(fields.get(0), "the row", 1, order);
      int j = (int) lines.whole(fields.get(1), "the column", 1, order);
      visitor.entry(i - 1, j - 1, lines.real(fields.get(2)));
    }
  }

  private void readArray(Visitor visitor) throws IOException {
    long done = 0;
    for (int j = 0; j < order; j++) {
      for (int i = symmetric ? j : 0; i < order; i++) {
        visitor.entry(i, j, lines.real(nextEntry(done++, 1, "one value").get(0)));
      }
    }
  }

  private List<String> nextEntry(long done, int fieldCount, String form) throws IOException {
    List<String> fields = lines.nextData();
    if (fields.isEmpty()) {
      throw new BadInputException("the file ends after " + done + " of " + entries + " entries");
    }
    if (fields.size() != fieldCount) {
      throw lines.expected(form);
    }
    return fields;
  }

  private List<String> readBanner() throws IOException {
    List<String> fields = lines.next();
    while (!fields.isEmpty() && fields.get(0).startsWith("%") && !isBanner(fields)) {
      fields = lines.next();
    }
    if (fields.isEmpty()) {
      throw new BadInputException("the file is empty, or has nothing but comments");
    }
    if (!isBanner(fields) || fields.size() < 5) {
      throw lines.expected("ASCII text like '%%MatrixMarket matrix coordinate real symmetric'");
    }
    return fields;
  }

  private static boolean isBanner(List<String> fields) {
    return fields.get(0).matches("(?i)%+MatrixMarket");
  }

  /** Returns the word's place among the choices. */
  private int require(String word, String what, String... choices) {
    int choice = List.of(choices).indexOf(word.toLowerCase(Locale.ROOT));
    if (choice < 0) {
      throw lines.error(
          "the " + what + " is " + quote(word) + ", and must be " + String.join(" or ", choices));
    }
    return choice;
  }
}
