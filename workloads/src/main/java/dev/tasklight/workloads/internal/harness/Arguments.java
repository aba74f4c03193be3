package dev.tasklight.workloads.internal.harness;

import static dev.tasklight.trace.internal.support.UserText.quote;

import dev.tasklight.trace.internal.support.UserText;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/**
 * Has picocli set the {@code @Option} and {@code @Parameters} fields of a program. This class adds
 * the check of each value, and errors that fit on one line and say what would be right.
 */
public final class Arguments {
  private final CommandLine line;
  private final String synopsis;

  public Arguments(Program program) {
    line =
        new CommandLine(CommandSpec.forAnnotatedObjectLenient(program))
            .setExpandAtFiles(false)
            .setPosixClusteredShortOptionsAllowed(false)
            .setOverwrittenOptionsAllowed(true)
            .setUnmatchedOptionsArePositionalParams(true)
            .setUnmatchedArgumentsAllowed(true);
    CommandSpec spec = line.getCommandSpec();
    StringJoiner words = new StringJoiner(" ");
    spec.positionalParameters().forEach(operand -> words.add(operand.paramLabel()));
    for (OptionSpec option : List.copyOf(spec.options())) {
      String example = example(option);
      words.add("[" + option.longestName() + " " + example + "]");
      spec.remove(option);
      spec.addOption(
          option.toBuilder()
              .arity("0..1") // So that a missing value comes to the converter, as an empty one.
              .converters(text -> convert(option, text, example))
              .build());
    }
    spec.addOption(OptionSpec.builder("-h", "--help").usageHelp(true).build());
    synopsis = words.toString();
  }

  /** All the arguments, with their defaults. */
  public String synopsis() {
    return synopsis;
  }

  /**
   * Sets the program's fields, and returns false if the user only asked for help.
   *
   * @throws BadInputException if an argument is wrong, missing or unknown
   */
  public boolean parse(String... args) {
    ParseResult parsed;
    try {
      // A "--" ends the options of World.init, and not those of the program.
      parsed = line.parseArgs(Stream.of(args).filter(a -> !a.equals("--")).toArray(String[]::new));
    } catch (MissingParameterException e) {
      throw new BadInputException(
          "the argument " + e.getMissing().get(0).paramLabel() + " is missing");
    } catch (ParameterException e) {
      throw e.getCause() instanceof BadInputException refusal
          ? refusal
          : new BadInputException(UserText.printable(String.valueOf(e.getMessage())));
    }
    if (parsed.isUsageHelpRequested()) {
      return false;
    }
    refuseUnknown(parsed);
    return true;
  }

  private void refuseUnknown(ParseResult parsed) {
    String expected = "; the arguments are " + synopsis;
    for (String word : parsed.originalArgs()) {
      String name = word.split("=", 2)[0];
      if (name.startsWith("--") && !parsed.hasMatchedOption(name)) {
        throw new BadInputException("unknown option " + quote(name) + expected);
      }
    }
    if (!parsed.unmatched().isEmpty()) {
      throw new BadInputException(
          "unexpected argument " + quote(parsed.unmatched().get(0)) + expected);
    }
  }

  private static Object convert(OptionSpec option, String text, String example) {
    String name = option.longestName();
    if (text.isEmpty() || text.startsWith("--")) {
      throw new BadInputException(name + " needs a value, as in " + name + " " + example);
    }
    if (option.type().isEnum()) {
      return constant(option, text);
    }
    return option.type() == String.class ? text : number(option, text);
  }

  private static Object constant(OptionSpec option, String text) {
    Object[] constants = option.type().getEnumConstants();
    List<String> names = Stream.of(constants).map(Arguments::spell).toList();
    int index = names.indexOf(spell(text));
    if (index < 0) {
      throw mustBe(option, "one of " + String.join(", ", names), text);
    }
    return constants[index];
  }

  /** A whole number may be written with an exponent too, as in {@code --n 1e6}. */
  private static Object number(OptionSpec option, String text) {
    Between range = ((Field) option.userObject()).getAnnotation(Between.class);
    double value = decimal(text);
    boolean inRange = value >= range.min() && value <= range.max();
    if (option.type() == int.class) {
      if (inRange && value == Math.rint(value)) {
        return (int) value;
      }
      throw mustBe(
          option, "a whole number from " + (int) range.min() + " to " + (int) range.max(), text);
    }
    if (inRange) {
      return value;
    }
    throw mustBe(option, "a number from " + spell(range.min()) + " to " + spell(range.max()), text);
  }

  private static double decimal(String text) {
    try {
      return new BigDecimal(text).doubleValue();
    } catch (NumberFormatException e) {
      return Double.NaN;
    }
  }

  /** An option's default or, for text, which has none, its label. */
  private static String example(OptionSpec option) {
    return option.type() == String.class ? option.paramLabel() : spell(option.getValue());
  }

  /** Writes a value as a user would type it: in lower case, and 1.0E-6 as 1e-6. */
  private static String spell(Object value) {
    return value.toString().toLowerCase(Locale.ROOT).replaceFirst("(?<=\\d)\\.0(?!\\d)", "");
  }

  private static BadInputException mustBe(OptionSpec option, String expected, String text) {
    return new BadInputException(
        option.longestName() + " must be " + expected + ", not " + quote(text));
  }
}
