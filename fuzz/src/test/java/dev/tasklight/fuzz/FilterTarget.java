package dev.tasklight.fuzz;

import dev.tasklight.profile.internal.config.FilterFile;
import dev.tasklight.profile.internal.config.NameFilter;
import dev.tasklight.profile.internal.config.ProfileException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Score-P's filter files, and the globs in them. */
record FilterTarget(Path scratch) implements FuzzTarget {
  private static final String FILTER =
      """
      SCOREP_REGION_NAMES_BEGIN # why
        EXCLUDE *
        INCLUDE solve* time\\ step MANGLED d[a-g]em? [!x]*y
      SCOREP_REGION_NAMES_END
      SCOREP_FILE_NAMES_BEGIN EXCLUDE */util/*.java SCOREP_FILE_NAMES_END
      """;

  @Override
  public List<byte[]> seeds() {
    return List.of(
        FILTER.getBytes(StandardCharsets.UTF_8),
        ("\uFEFF" + FILTER).getBytes(StandardCharsets.UTF_8));
  }

  @Override
  public boolean accepts(byte[] input) throws IOException {
    String file = Files.write(scratch.resolve("filter"), input).toString();
    NameFilter filter = new NameFilter();
    try {
      FilterFile.read(file, filter);
    } catch (ProfileException e) {
      FuzzTarget.check(
          e.getMessage().startsWith(file + ", line ") || e.getMessage().contains("not UTF-8"),
          "a refusal has a line, or blames the encoding");
      return FuzzTarget.refusal(e);
    }
    for (String name : List.of("", "dgemm", "time step", "org/util/A.java", "a]-\\[a]aaaaaay")) {
      filter.includesName(name);
      filter.includesFile(name);
    }
    return true;
  }
}
