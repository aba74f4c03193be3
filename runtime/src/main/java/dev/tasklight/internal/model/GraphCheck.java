package dev.tasklight.internal.model;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what is wrong with a graph, and spells out its shape so that ranks can compare theirs. */
public final class GraphCheck {
  private GraphCheck() {}

  public static List<String> problems(GraphSpec graph) {
    List<String> problems = new ArrayList<>();
    findDuplicates(graph.templates.stream().map(t -> t.name), "templates or sinks", problems);
    findDuplicates(graph.ports.stream().map(port -> port.name), "ports", problems);
    findDuplicates(graph.gates.stream().map(gate -> gate.name), "gates", problems);
    for (TemplateSpec template : graph.templates) {
      if (template.body == null && !template.sink) {
        problems.add("template " + template.name + " has no body");
      }
      String inputs = "inputs of " + template.name;
      findDuplicates(template.inputs.stream().map(input -> input.name), inputs, problems);
    }
    return problems;
  }

  /** One line for each thing that must be alike on all ranks, in the order that numbers it. */
  public static List<String> shape(GraphSpec graph) {
    List<String> lines = new ArrayList<>();
    for (TemplateSpec template : graph.templates) {
      String parts =
          template.keyType.fields().stream()
              .map(field -> field.name() + " " + lowerCase(field.type()))
              .collect(Collectors.joining(", "));
      lines.add((template.sink ? "sink " : "template ") + template.name + "(" + parts + ")");
      for (InputSpec input : template.inputs) {
        lines.add("input " + input + " that " + lowerCase(input.kind));
      }
      template.targets().forEach(in -> lines.add("an edge from " + template.name + " to " + in));
    }
    return lines;
  }

  static String lowerCase(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static void findDuplicates(Stream<String> names, String what, List<String> problems) {
    Set<String> seen = new HashSet<>();
    names
        .filter(name -> !seen.add(name))
        .distinct()
        .forEach(name -> problems.add("two " + what + " are named '" + name + "'"));
  }
}
