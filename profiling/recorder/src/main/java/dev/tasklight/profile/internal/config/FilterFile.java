package dev.tasklight.profile.internal.config;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a Score-P filter file into a {@link NameFilter}. */
public final class FilterFile {
  private static final int MAX_BYTES = 1 << 22;
  private static final String REGIONS = "SCOREP_REGION_NAMES";
  private static final String FILES = "SCOREP_FILE_NAMES";
  private static final List<String> OPENERS = List.of(REGIONS + "_BEGIN", FILES + "_BEGIN");

  private final String file;
  private final NameFilter filter;
  private int line;
  private int blockLine;
  private @Nullable String block;
  private @Nullable Boolean including;

  private FilterFile(String file, NameFilter filter) {
    this.file = file;
    this.filter = filter;
  }

  public static void read(String file, NameFilter into) {
    FilterFile reader = new FilterFile(file, into);
    reader.contents().lines().forEach(reader::readLine);
    if (reader.block != null) {
      reader.line = reader.blockLine;
      throw reader.mistake("this block has no " + reader.block + "_END");
    }
  }

  private String contents() {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(Path.of(file))) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    } catch (IOException | InvalidPathException e) {
      throw ProfileException.of("cannot read the filter file " + file, e);
    }
    if (bytes.length > MAX_BYTES) {
      throw new ProfileException("the filter file " + file + " is larger than 4 MiB");
    }
    // Only the two byte-order marks of UTF-16 start with these bytes.
    boolean utf16 = bytes.length > 1 && (bytes[0] & 0xFE) == 0xFE && (bytes[1] & 0xFE) == 0xFE;
    return new String(bytes, utf16 ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8);
  }

  private void readLine(String text) {
    line++;
    StringBuilder word = new StringBuilder();
    boolean escaped = false;
    for (int i = 0; i < text.length() && (escaped || text.charAt(i) != '#'); i++) {
      char c = text.charAt(i);
      if (escaped || !ItemParser.isBlank(c)) {
        word.append(c);
      } else {
        readWord(word.toString());
        word.setLength(0);
      }
      escaped = !escaped && c == '\\';
    }
    readWord(word.toString());
  }

  private void readWord(String word) {
    if (word.isEmpty()) {
      return;
    }
    if (block == null) {
      if (!OPENERS.contains(word)) {
        throw mistake(Spelling.unknown("word", word, OPENERS));
      }
      block = word.startsWith(REGIONS) ? REGIONS : FILES;
      blockLine = line;
      including = null;
    } else if (word.equals(block + "_END")) {
      block = null;
    } else if (word.startsWith(REGIONS) || word.startsWith(FILES)) {
      throw mistake("expected " + block + "_END before " + Spelling.quote(word));
    } else {
      readRule(word);
    }
  }

  private void readRule(String word) {
    if (word.equals("INCLUDE") || word.equals("EXCLUDE")) {
      including = word.equals("INCLUDE");
    } else if (including == null) {
      throw mistake(Spelling.unknown("word", word, List.of("INCLUDE", "EXCLUDE")));
    } else if (FILES.equals(block)) {
      filter.addFileRule(including, word);
    } else if (!word.equals("MANGLED") && !word.equals("DEMANGLED")) {
      filter.addNameRule(including, word);
    }
  }

  private ProfileException mistake(String cause) {
    return new ProfileException(file + ", line " + line + ": " + cause);
  }
}
