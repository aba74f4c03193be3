package dev.tasklight.profile.internal.config;

import dev.tasklight.trace.internal.support.Spelling;
import dev.tasklight.trace.internal.support.UserText;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a Score-P filter file into a {@link NameFilter}. The last block may lack its end. */
public final class FilterFile {
  private static final int MAX_MEBIBYTES = 4;
  private static final String REGIONS = "SCOREP_REGION_NAMES";
  private static final String FILES = "SCOREP_FILE_NAMES";
  private static final List<String> OPENERS = List.of(REGIONS + "_BEGIN", FILES + "_BEGIN");

  private final String file;
  private final NameFilter filter;
  private int line;
  private @Nullable String block;
  private @Nullable Boolean including;

  private FilterFile(String file, NameFilter filter) {
    this.file = file;
    this.filter = filter;
  }

  public static void read(String file, NameFilter into) {
    FilterFile reader = new FilterFile(file, into);
    reader.contents().lines().forEach(reader::readLine);
  }

  private String contents() {
    try {
      return UserText.read(Path.of(file), MAX_MEBIBYTES);
    } catch (IOException | InvalidPathException e) {
      throw ProfileException.of("cannot read the filter file " + file, e);
    }
  }

  private void readLine(String text) {
    line++;
    StringBuilder word = new StringBuilder();
    boolean escaped = false;
    for (int i = 0; i < text.length() && (escaped || text.charAt(i) != '#'); i++) {
      char c = text.charAt(i);
      if (escaped || !UserText.isBlank(c)) {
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
      including = null;
    } else if (word.equals(block + "_END")) {
      block = null;
    } else if (word.startsWith(REGIONS) || word.startsWith(FILES)) {
      throw mistake("expected " + block + "_END before " + UserText.quote(word));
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
      filter.addFileRule(including, glob(word));
    } else if (!word.equals("MANGLED") && !word.equals("DEMANGLED")) {
      filter.addNameRule(including, glob(word));
    }
  }

  private Glob glob(String word) {
    try {
      return Glob.checked(word);
    } catch (IllegalArgumentException e) {
      throw mistake(String.valueOf(e.getMessage()));
    }
  }

  private ProfileException mistake(String cause) {
    return new ProfileException(file + ", line " + line + ": " + cause);
  }
}
