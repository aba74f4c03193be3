package dev.tasklight.profile.internal.config;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Which regions and templates are recorded. All starts included, and the last match wins. */
public final class NameFilter {
  private record Rule(boolean include, Glob glob) {}

  private final List<Rule> nameRules = new ArrayList<>();
  private final List<Rule> fileRules = new ArrayList<>();

  // Caliper's two lists have no order, and an exclusion always wins.
  private final List<Glob> only = new ArrayList<>();
  private final List<Glob> never = new ArrayList<>();

  /** Whether the patterns of an item, other than a filter file, match any of the names. */
  public static boolean matchesAny(Item item, List<String> names) {
    List<Glob> globs =
        CaliperWords.choosesRegions(item)
            ? CaliperWords.regionGlobs(item)
            : List.of(new Glob(item.requireValue()));
    return globs.stream().anyMatch(glob -> names.stream().anyMatch(glob::matches));
  }

  void addRegionList(boolean include, List<Glob> globs) {
    (include ? only : never).addAll(globs);
  }

  boolean hasNameRules() {
    return !nameRules.isEmpty();
  }

  void addNameRule(boolean include, Glob glob) {
    nameRules.add(new Rule(include, glob));
  }

  void addFileRule(boolean include, Glob glob) {
    fileRules.add(new Rule(include, glob));
  }

  public boolean includesName(String name) {
    return (only.isEmpty() || only.stream().anyMatch(glob -> glob.matches(name)))
        && never.stream().noneMatch(glob -> glob.matches(name))
        && lastMatchIncludes(nameRules, name);
  }

  /** A pattern may name the path from the package root, or just the file. */
  public boolean includesFile(String path) {
    return lastMatchIncludes(
        fileRules, path, "/" + path, path.substring(path.lastIndexOf('/') + 1));
  }

  private static boolean lastMatchIncludes(List<Rule> rules, String... spellings) {
    for (int i = rules.size() - 1; i >= 0; i--) {
      if (Stream.of(spellings).anyMatch(rules.get(i).glob()::matches)) {
        return rules.get(i).include();
      }
    }
    return true;
  }
}
