package dev.tasklight.workloads.internal.harness;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;

/** Opens a user's file, gzipped or not, and puts its name on whatever goes wrong in reading it. */
public final class InputFile {
  /** Makes something of a file's bytes. It may throw {@link BadInputException}. */
  @FunctionalInterface
  public interface Parser<T> {
    T parse(InputStream in) throws IOException;
  }

  private InputFile() {}

  public static <T> T read(String file, Parser<T> parser) {
    // A FileInputStream also reads pipes, and its errors carry the system's reason.
    try (var raw = new BufferedInputStream(new FileInputStream(file));
        InputStream in = isGzip(raw) ? new GZIPInputStream(raw, 1 << 16) : raw) {
      return parser.parse(in);
    } catch (FileNotFoundException e) {
      throw new BadInputException("cannot read " + e.getMessage());
    } catch (EOFException e) {
      throw new BadInputException(file + ": the compressed file is cut short");
    } catch (IOException | BadInputException e) {
      throw new BadInputException(file + ": " + e.getMessage());
    }
  }

  private static boolean isGzip(BufferedInputStream in) throws IOException {
    in.mark(2);
    int magic = in.read() | (in.read() << 8);
    in.reset();
    return magic == GZIPInputStream.GZIP_MAGIC;
  }
}
