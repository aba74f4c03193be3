package dev.tasklight.cli.internal;

import static java.util.stream.Collectors.joining;

import dev.tasklight.internal.world.RankOption;
import dev.tasklight.testing.GeneratedPage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.UsageMessageSpec;

/** Makes the manual's page from the declarations that the parser and the help use. */
class CommandsReferenceTest {
  /** An option that this many commands have is listed once, and not under each. */
  private static final int SHARED_BY = 3;

  @Test
  void thePageIsUpToDate() throws IOException {
    List<CommandSpec> commands =
        Main.subcommands().stream().map(type -> new CommandLine(type).getCommandSpec()).toList();
    Map<String, List<String>> shared = sharedItems(commands);

    GeneratedPage page = new GeneratedPage("Commands");
    page.block(
        "Each command takes `-h` or `--help`, and `tasklight --version` prints the version."
            + " [Running](running.md) has the exit codes.");
    commands.forEach(command -> addCommand(page, command, shared.keySet()));
    addShared(page, shared);
    addRankOptions(page);
    page.assertIsIn("docs/reference/commands.md");
  }

  private static void addCommand(GeneratedPage page, CommandSpec command, Set<String> shared) {
    UsageMessageSpec usage = command.usageMessage();
    page.block("## " + command.name());
    page.block(synopses(command).map(line -> "`" + line + "`").collect(joining("\\\n")));
    page.block(
        Stream.concat(Stream.of(usage.description()), Stream.of(usage.footer()))
            .map(GeneratedPage::escape)
            .collect(joining(" ")));
    String own = items(command).filter(item -> !shared.contains(item)).collect(joining());
    if (!own.isEmpty()) {
      page.block(own);
    }
  }

  private static void addShared(GeneratedPage page, Map<String, List<String>> shared) {
    Map<List<String>, String> byCommands = new LinkedHashMap<>();
    shared.forEach((item, commands) -> byCommands.merge(commands, item, String::concat));
    page.block("## Shared options");
    byCommands.forEach(
        (commands, items) -> {
          page.block(commands.stream().collect(joining("`, `", "For `", "`:")));
          page.block(items);
        });
  }

  private static void addRankOptions(GeneratedPage page) {
    page.block("## Options of every rank");
    page.block(
        "`World.init` takes these from the program's arguments, up to a `--`. An argument beats a"
            + " system property, which beats the environment. Join a profile string to"
            + " `--profile` with `=`.");
    StringBuilder items = new StringBuilder();
    for (RankOption option : RankOption.values()) {
      String argument = option.isArgument ? "`" + option.argument() + "`, " : "";
      String names =
          "`-D%s`, `%s=%s`".formatted(option.property(), option.variable(), option.value);
      items.append(GeneratedPage.item(argument + names, option.description));
    }
    page.block(items.toString());
  }

  /** The items that several commands have, each with the names of those commands. */
  private static Map<String, List<String>> sharedItems(List<CommandSpec> commands) {
    Map<String, List<String>> owners = new LinkedHashMap<>();
    for (CommandSpec command : commands) {
      items(command)
          .forEach(
              item ->
                  owners.computeIfAbsent(item, unused -> new ArrayList<>()).add(command.name()));
    }
    owners.values().removeIf(names -> names.size() < SHARED_BY);
    return owners;
  }

  private static Stream<String> synopses(CommandSpec command) {
    String[] custom = command.usageMessage().customSynopsis();
    if (custom.length > 0) {
      return Stream.of(custom).map(line -> line.substring(line.indexOf("tasklight")));
    }
    List<String> words = new ArrayList<>(List.of("tasklight", command.name()));
    for (ArgSpec parameter : command.positionalParameters()) {
      String label = parameter.paramLabel() + (parameter.isMultiValue() ? "..." : "");
      words.add(parameter.required() ? label : "[" + label + "]");
    }
    command.options().stream()
        .filter(ArgSpec::required)
        .forEach(option -> words.add(option.shortestName() + valueOf(option)));
    return Stream.of(String.join(" ", words));
  }

  private static Stream<String> items(CommandSpec command) {
    return Stream.<ArgSpec>concat(
            command.positionalParameters().stream(), command.options().stream())
        .filter(arg -> !arg.hidden())
        .map(arg -> GeneratedPage.item("`" + term(arg) + "`", String.join(" ", arg.description())));
  }

  private static String term(ArgSpec arg) {
    return arg instanceof OptionSpec option
        ? String.join("`, `", option.names()) + valueOf(option)
        : arg.paramLabel();
  }

  private static String valueOf(OptionSpec option) {
    if (option.arity().max() == 0) {
      return "";
    } else if (option.arity().min() == 0) {
      return "[=" + option.paramLabel() + "]";
    }
    return " " + option.paramLabel() + (option.arity().max() > 1 ? "..." : "");
  }
}
