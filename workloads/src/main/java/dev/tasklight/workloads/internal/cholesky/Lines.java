package dev.tasklight.workloads.internal.cholesky;

import static dev.tasklight.trace.internal.support.UserText.quote;

import dev.tasklight.workloads.internal.harness.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;

/** The lines of a Matrix Market file, split into fields, with errors that name the line. */
final class Lines {
  static final int LONGEST_LINE = 1 << 16;
  private static final String REPLACEMENT_CHARACTER = "\ufffd";

  /** Includes the no-break space, the byte-order mark, and the Ctrl-Z that ends DOS files. */
  private static final String BLANKS = " \t\f\u00a0\ufeff\u001a";

  private final Reader reader;
  private final char[] buffer = new char[1 << 14];
  private final StringBuilder line = new StringBuilder();
  private int position;
  private int limit;
  private boolean afterCarriageReturn;
  private long number;

  Lines(InputStream in) {
    // This replaces bytes that are not UTF-8, so a comment in another encoding does no harm.
    reader = new InputStreamReader(in, StandardCharsets.UTF_8);
  }

  /** The fields of the next line that is not blank; none at the end of the file. */
  List<String> next() throws IOException {
    List<String> fields = new ArrayList<>(3);
    while (fields.isEmpty() && readLine()) {
      var words = new StringTokenizer(line.toString(), BLANKS);
      while (words.hasMoreTokens()) {
        fields.add(words.nextToken());
      }
    }
    return fields;
  }

  /** As {@link #next}, but without comments. */
  List<String> nextData() throws IOException {
    while (true) {
      List<String> fields = next();
      int data = 0;
      while (data < fields.size() && !fields.get(data).startsWith("%")) {
        data++;
      }
      if (data > 0 || fields.isEmpty()) {
        return fields.subList(0, data);
      }
    }
  }

  long whole(String field, String what, long min, long max) {
    double value = parse(field);
    if (!(value >= min && value <= max && value == Math.rint(value))) {
      throw error(
          what + " must be a whole number from " + min + " to " + max + ", not " + quote(field));
    }
    return (long) value;
  }

  double real(String field) {
    double value = parse(field);
    if (!Double.isFinite(value)) {
      throw error(quote(field) + " is not a finite number, such as -1.5e3");
    }
    return value;
  }

  BadInputException error(String message) {
    boolean isUtf8 = line.indexOf(REPLACEMENT_CHARACTER) < 0;
    String remedy = isUtf8 ? "" : "; this line is not UTF-8 text, so save the file as UTF-8";
    return new BadInputException("line " + number + ": " + message + remedy);
  }

  BadInputException expected(String what) {
    return error("expected " + what + ", but found " + quote(line.toString()));
  }

  /** Reads Fortran's 1.0D+03 too. Gives NaN for all but a decimal number, such as Java's 1f. */
  private static double parse(String field) {
    char last = field.charAt(field.length() - 1);
    if (last > '9' || last < '.' || field.indexOf('x') >= 0 || field.indexOf('X') >= 0) {
      return Double.NaN;
    }
    try {
      return Double.parseDouble(field.replace('D', 'e').replace('d', 'e'));
    } catch (NumberFormatException e) {
      return Double.NaN;
    }
  }

  /** Unlike BufferedReader, this never holds more than a bounded line. */
  private boolean readLine() throws IOException {
    line.setLength(0);
    number++;
    while (position < limit || refill()) {
      char c = buffer[position++];
      boolean endsCrLf = afterCarriageReturn && c == '\n';
      afterCarriageReturn = c == '\r';
      if (c != '\n' && c != '\r') {
        if (line.length() == LONGEST_LINE) {
          throw error("longer than " + LONGEST_LINE + " characters");
        }
        line.append(c);
      } else if (!endsCrLf) {
        return true;
      }
    }
    return !line.isEmpty();
  }

  private boolean refill() throws IOException {
    position = 0;
    limit = reader.read(buffer);
    return limit > 0;
  }
}
