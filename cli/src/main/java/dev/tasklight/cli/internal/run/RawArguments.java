package dev.tasklight.cli.internal.run;

import java.util.List;
import java.util.Map;
import java.util.Stack;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** Ways to take words from a command line that picocli would otherwise read as its own. */
@SuppressWarnings("JdkObsolete") // Picocli hands its arguments over in a Stack.
final class RawArguments {
  private RawArguments() {}

  /** Takes the next word, even one that looks like an option of ours. */
  static class AnyWord implements IParameterConsumer {
    @Override
    public void consumeParameters(Stack<String> args, ArgSpec arg, CommandSpec command) {
      if (args.isEmpty()) {
        throw new ParameterException(
            command.commandLine(),
            ((OptionSpec) arg).longestName() + " needs a " + arg.paramLabel());
      }
      arg.<List<String>>getValue().add(args.pop());
    }
  }

  static final class AllTheRest extends AnyWord {
    @Override
    public void consumeParameters(Stack<String> args, ArgSpec arg, CommandSpec command) {
      do {
        super.consumeParameters(args, arg, command);
      } while (!args.isEmpty());
    }
  }

  /** Keeps a bare {@code --profile} from taking the CLASS after it as its value. */
  static final class BareProfile implements IParameterPreprocessor {
    @Override
    public boolean preprocess(
        Stack<String> args, CommandSpec command, ArgSpec arg, Map<String, Object> info) {
      if (" ".equals(info.get("separator"))) {
        args.push("trace");
      }
      return false;
    }
  }
}
