package dev.tasklight.analysis.internal.graph;

import dev.tasklight.analysis.internal.model.Wording;
import dev.tasklight.trace.InputDefinition;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedEdge;
import dev.tasklight.trace.TracedTemplate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What to call templates and edges. A name that several graphs use becomes {@code graph:name}. */
public final class Labels {
  private final List<String> templates;

  public Labels(Trace trace) {
    Map<String, Integer> uses = new HashMap<>();
    trace.templates().forEach(template -> uses.merge(template.name(), 1, Integer::sum));
    templates =
        trace.templates().stream()
            .map(t -> uses.getOrDefault(t.name(), 0) > 1 ? t.graph() + ":" + t.name() : t.name())
            .toList();
  }

  public String of(TracedTemplate template) {
    return templates.get(template.index());
  }

  /** Such as {@code potrf -> trsm.Lkk}. */
  public String of(TracedEdge edge) {
    List<InputDefinition> inputs = edge.to().inputs();
    boolean named = edge.input() >= 0 && edge.input() < inputs.size();
    return of(edge.from())
        + " -> "
        + of(edge.to())
        + (named ? "." + inputs.get(edge.input()).name() : "");
  }

  /** A message's edge or, if it has none, its kind in brackets. */
  public String of(@Nullable TracedEdge edge, MessageKind kind) {
    return edge != null ? of(edge) : "(" + Wording.word(kind).replace('_', ' ') + ")";
  }

  /** The name of a template's input, or null if it has none at that position. */
  public static @Nullable String inputOf(TracedTemplate template, int input) {
    return input >= 0 && input < template.inputs().size()
        ? template.inputs().get(input).name()
        : null;
  }
}
