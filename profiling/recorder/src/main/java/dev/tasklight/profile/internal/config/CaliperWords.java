package dev.tasklight.profile.internal.config;

import dev.tasklight.trace.internal.support.UserText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Caliper's patterns of regions, and its words that the recorder cannot honour. */
final class CaliperWords {
  private static final String TRACE_THEN = "use 'trace', and then `tasklight ";
  private static final String MESSAGES =
      TRACE_THEN + "report DIR`, which shows messages, fences and collectives";
  private static final Map<String, String> NEAREST =
      Map.of(
          "include_branches",
          "regions are chosen by their own names, so list each one in include_regions=",
          "hatchet-sample-profile",
          "use 'sample', and then `tasklight export DIR --format flamegraph`",
          "trace.mpi",
          "'trace' always records the messages between ranks",
          "mem.highwatermark",
          "memory is measured by rank and not by region, so use 'trace', or counters(print=/statistics{/runtime/memory/heap}/max@100)",
          "profile.mpi",
          MESSAGES,
          "mpi-report",
          MESSAGES,
          "loop-report",
          TRACE_THEN + "report DIR`, which shows each loop's iterations",
          "hatchet-region-profile",
          TRACE_THEN + "export DIR --format hatchet -o profile.json`");

  private CaliperWords() {}

  /** Refuses such a word, as an item or as an option of an output, and names what comes nearest. */
  static void refuseUnsupported(Item item) {
    String nearest = NEAREST.get(item.name());
    if (nearest != null) {
      throw item.mistake("Tasklight lacks Caliper's '" + item.name() + "'; " + nearest);
    }
  }

  static boolean choosesRegions(Item item) {
    return item.name().equals("include_regions") || item.name().equals("exclude_regions");
  }

  /** Translates a list such as {@code solve,match(a,b),startswith(MPI_)}. */
  static List<Glob> regionGlobs(Item item) {
    String list = item.requireValue();
    String expected = "expected names, match(NAME,...) or startswith(PREFIX,...)";
    List<Item> patterns;
    try {
      patterns = ItemParser.parse(list);
    } catch (ProfileException e) {
      throw item.mistake(expected + ", but found " + UserText.quote(list));
    }
    List<Glob> globs = new ArrayList<>();
    for (Item pattern : patterns) {
      if (pattern.options().isEmpty()) {
        globs.add(new Glob(escaped(pattern)));
      } else if (pattern.name().equals("match") || pattern.name().equals("startswith")) {
        String rest = pattern.name().equals("match") ? "" : "*";
        pattern.options().forEach(name -> globs.add(new Glob(escaped(name) + rest)));
      } else {
        throw item.mistake(expected + "; for other patterns, use include=GLOB or exclude=GLOB");
      }
    }
    if (globs.isEmpty()) {
      throw item.mistake(expected);
    }
    return globs;
  }

  /** The parser splits at an equals sign, which here is just a part of the name. */
  private static String escaped(Item name) {
    String whole = name.value() == null ? name.name() : name.name() + "=" + name.value();
    return whole.replaceAll("[*?\\[\\\\]", "\\\\$0");
  }
}
