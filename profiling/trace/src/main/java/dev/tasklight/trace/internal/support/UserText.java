package dev.tasklight.trace.internal.support;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Reads text that a user wrote, and makes it safe to print. */
public final class UserText {
  static final int LONGEST_QUOTE = 200;
  private static final char BYTE_ORDER_MARK = '\uFEFF';

  private UserText() {}

  /**
   * Reads a file as UTF-8. A leading byte-order mark becomes a space.
   *
   * @throws IOException also if the file is too large or is not UTF-8. The message then reads well
   *     after "cannot read FILE: ".
   */
  public static String read(Path file, int mostMebibytes) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      ByteBuffer bytes = ByteBuffer.wrap(in.readNBytes(mostMebibytes << 20));
      if (in.read() >= 0) {
        throw new IOException("it is larger than " + mostMebibytes + " MiB");
      }
      String text = StandardCharsets.UTF_8.newDecoder().decode(bytes).toString();
      return text.indexOf(BYTE_ORDER_MARK) == 0 ? " " + text.substring(1) : text;
    } catch (CharacterCodingException e) {
      throw new IOException("it is not UTF-8 text; save it as UTF-8", e);
    }
  }

  /** Whether a character is white space, a no-break space or a byte-order mark. */
  public static boolean isBlank(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == BYTE_ORDER_MARK;
  }

  /** Spells out control characters, so that a user's name cannot move the cursor or fake a line. */
  public static String printable(String text) {
    StringBuilder safe = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\n') {
        safe.append("\\n");
      } else if (Character.isISOControl(c)) {
        safe.append(String.format(Locale.ROOT, "\\x%02x", (int) c));
      } else {
        safe.append(c);
      }
    }
    return safe.toString();
  }

  /** Quotes text, if need be, so that a POSIX shell reads it as one word. */
  public static String shellWord(String word) {
    return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  /** Quotes text for a message, so that it stays short and on one line. */
  public static String quote(String text) {
    String start = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
    return "'" + printable(start) + "'";
  }
}
