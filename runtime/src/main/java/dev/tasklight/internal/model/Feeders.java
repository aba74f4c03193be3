package dev.tasklight.internal.model;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;

/** Which templates of a graph can send to each input, found in one pass over the edges. */
public final class Feeders {
  private final Map<InputSpec, Set<TemplateSpec>> byInput = new HashMap<>();

  public Feeders(GraphSpec graph) {
    for (TemplateSpec template : graph.templates) {
      for (InputSpec input : template.targets()) {
        byInput.computeIfAbsent(input, unfed -> new LinkedHashSet<>()).add(template);
      }
    }
  }

  /** The templates with an edge to the input, in the order in which they were added. */
  public Set<TemplateSpec> of(InputSpec input) {
    return byInput.getOrDefault(input, Set.of());
  }

  /** The given templates, and all that they feed directly or through others. */
  public static Set<TemplateSpec> downstreamOf(Collection<TemplateSpec> sources) {
    Set<TemplateSpec> reached = new HashSet<>(sources);
    for (Queue<TemplateSpec> open = new ArrayDeque<>(sources); !open.isEmpty(); ) {
      for (InputSpec input : open.remove().targets()) {
        if (reached.add(input.template)) {
          open.add(input.template);
        }
      }
    }
    return reached;
  }
}
