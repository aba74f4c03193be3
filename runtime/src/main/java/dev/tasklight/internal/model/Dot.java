package dev.tasklight.internal.model;

import dev.tasklight.trace.InputKind;
import java.util.StringJoiner;

/** Draws a template graph in Graphviz's language. */
public final class Dot {
  private Dot() {}

  public static String of(GraphSpec graph) {
    StringBuilder dot = new StringBuilder("digraph " + quote(graph.name) + " {\n");
    for (TemplateSpec template : graph.templates) {
      StringJoiner label = new StringJoiner("\n").add(template.name).add(template.keyType.name());
      for (InputSpec input : template.inputs) {
        if (input.kind == InputKind.PULLS) {
          label.add("pulls " + input.name);
        }
      }
      template.constraints.forEach(constraint -> label.add("gate " + constraint.gate().name));
      dot.append("  t" + template.index + " [label=" + quote(label.toString()));
      dot.append(template.sink ? ", shape=cylinder];\n" : ", shape=box];\n");
    }
    for (TemplateSpec template : graph.templates) {
      template.targets().forEach(input -> dot.append(arrow(template, input)));
    }
    return dot.append("}\n").toString();
  }

  private static String arrow(TemplateSpec from, InputSpec to) {
    String label = to.template.sink ? "" : GraphCheck.lowerCase(to.kind) + " " + to.name;
    return ("  t" + from.index + " -> t" + to.template.index + " [label=" + quote(label))
        + (to.kind == InputKind.AWAITS ? ", style=dashed];\n" : "];\n");
  }

  private static String quote(String text) {
    String escaped = text.replace("\\", "\\\\").replace("\"", "\\\"").replace("&", "&amp;");
    return '"' + escaped.replace("\n", "\\n").replace("\r", "\\r") + '"';
  }
}
