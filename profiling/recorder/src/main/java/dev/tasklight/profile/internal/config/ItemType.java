package dev.tasklight.profile.internal.config;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The items that a profile string can list. Those that have options are the outputs. */
@SuppressWarnings("ImmutableEnumChecker") // The lists are unmodifiable.
enum ItemType {
  TRACE("", "write a trace; the default", TraceOptions.ALL),
  SAMPLE("", "write a trace with samples of the stacks", SampleOptions.ALL),
  REPORT("", "print a tree of times at exit", ReportOptions.ALL),
  COUNTERS("", "print counters at exit; `tasklight counters` lists them", CounterOptions.ALL),
  METADATA("(KEY=VALUE,...)", "describe the run; file=PATH reads JSON", List.of()),
  INCLUDE("=GLOB", "record these regions and templates", List.of()),
  EXCLUDE("=GLOB", "leave these out; the last match wins", List.of()),
  INCLUDE_REGIONS("=LIST", "record only these, such as \"solve,startswith(io_)\"", List.of()),
  EXCLUDE_REGIONS("=LIST", "never record these", List.of()),
  FILTER("=SCOREP_FILE", "read such rules from a file", List.of()),
  LEVEL("=0|1|2|3", "leave out regions of higher levels (3)", List.of()),
  OFF("", "profile nothing, whatever else is listed", List.of()),
  HELP("", "print the items and their options", List.of());

  /** Caliper's names for {@code trace}, {@code report} and {@code sample}. */
  static final List<String> ALIASES = List.of("event-trace", "runtime-report", "sample-report");

  final String word = name().toLowerCase(Locale.ROOT);
  final String syntax;
  final String description;
  final List<Option<?>> options;

  ItemType(String argument, String description, List<Option<?>> options) {
    this.syntax = word + argument;
    this.description = description;
    this.options = options;
  }

  static ItemType of(Item item) {
    CaliperWords.refuseUnsupported(item);
    item.requireNameIn(
        "item",
        Stream.concat(Stream.of(values()).map(type -> type.word), ALIASES.stream()).toList());
    String word = item.name().substring(item.name().indexOf('-') + 1);
    return item.name().equals("sample-report") ? SAMPLE : valueOf(word.toUpperCase(Locale.ROOT));
  }

  /** The outputs that have an option of this name. */
  static List<ItemType> ownersOf(String option) {
    return Stream.of(values()).filter(type -> type.optionNames().contains(option)).toList();
  }

  static String help() {
    StringBuilder help =
        new StringBuilder(
            """
            A profile is a list of items, such as trace(dir=out,paused),report,exclude=tiny*
            Put quotes round a value that has commas or parentheses.

            """);
    for (ItemType type : values()) {
      help.append(String.format("  %-26s  %s\n", type.syntax, type.description));
      for (Option<?> option : type.options) {
        String shown = option.shownDefault().isEmpty() ? "" : " (" + option.shownDefault() + ")";
        help.append(
            String.format("    %-24s  %s%s\n", option.syntax(), option.description(), shown));
      }
    }
    return help.toString();
  }

  List<String> optionNames() {
    return options.stream().map(Option::name).toList();
  }
}
