package dev.tasklight.profile.internal.config;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The items that a profile string can list. Those that have options are the outputs. */
@SuppressWarnings("ImmutableEnumChecker") // The lists are unmodifiable.
enum ItemType {
  TRACE("", "write a trace", TraceOptions.ALL),
  SAMPLE("", "write a trace with samples of the stacks", SampleOptions.ALL),
  REPORT("", "print a summary at exit, as a tree of times", ReportOptions.ALL),
  COUNTERS("", "print counters at exit; `tasklight counters` lists them", CounterOptions.ALL),
  METADATA(
      "(KEY=VALUE,...)",
      "describe the run; `file=PATH` reads a JSON object, and `keys=LIST` keeps only those of its keys",
      List.of()),
  INCLUDE("=GLOB", "record these regions and templates", List.of()),
  EXCLUDE("=GLOB", "leave these out; the last match wins", List.of()),
  INCLUDE_REGIONS(
      "=LIST", "record only these, such as `\"solve,match(a,b),startswith(io_)\"`", List.of()),
  EXCLUDE_REGIONS("=LIST", "never record these", List.of()),
  FILTER("=PATH", "read such rules from a Score-P filter file", List.of()),
  LEVEL("=0|1|2|3", "leave out regions of higher levels (default: 3)", List.of()),
  OFF("", "profile nothing, whatever else is listed", List.of()),
  HELP("", "print the items and their options, and run unprofiled", List.of());

  /** How a profile string is written. It opens both the help and the manual's page. */
  static final String GRAMMAR =
      """
      A profile string lists items, as in `trace(dir=out,paused),report,exclude=tiny*`. Quote a value
      that has commas or parentheses, and in a shell the whole string. White space around punctuation
      is ignored. An option outside parentheses goes to every listed item that has it. A string with
      none of `trace`, `report` and `counters` means `trace`.

      A TIME other than 0 ends in ns, us, ms, s, min or h. A SIZE is in bytes, or ends in kB, MB, GB
      or TB (powers of 1000) or KiB, MiB, GiB or TiB. A PATH may start with `~/`.
      """;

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
    Map<String, ItemType> byName = new LinkedHashMap<>();
    for (ItemType type : values()) {
      byName.put(type.word, type);
      type.alias().ifPresent(alias -> byName.put(alias, type));
    }
    item.requireNameIn("item", List.copyOf(byName.keySet()));
    return Objects.requireNonNull(byName.get(item.name()));
  }

  /** The outputs that have an option of this name. */
  static List<ItemType> ownersOf(String option) {
    return Stream.of(values()).filter(type -> type.optionNames().contains(option)).toList();
  }

  static String help() {
    StringBuilder help = new StringBuilder(GRAMMAR).append('\n');
    for (ItemType type : values()) {
      help.append(helpRow(type.syntax, type.explanation()));
      type.options.forEach(
          option -> help.append(helpRow("  " + option.syntax(), option.explanation())));
    }
    return help.toString();
  }

  /** Two columns, of which the second is wrapped so that the row fits 100 characters. */
  private static String helpRow(String syntax, String explanation) {
    String wrapped = explanation.replaceAll("(.{1,70})(?: |$)", "$1\n");
    return String.format("  %-26s  %s\n", syntax, wrapped.indent(30).strip());
  }

  /** The description, with the alias if there is one. */
  String explanation() {
    return alias().map(alias -> description + " (also `" + alias + "`)").orElse(description);
  }

  /** Caliper's name for this item. */
  private Optional<String> alias() {
    return switch (this) {
      case TRACE -> Optional.of("event-trace");
      case SAMPLE -> Optional.of("sample-report");
      case REPORT -> Optional.of("runtime-report");
      default -> Optional.empty();
    };
  }

  List<String> optionNames() {
    return options.stream().map(Option::name).toList();
  }
}
