package dev.tasklight.analysis.internal.metrics;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.analysis.internal.graph.NodeBatch;
import dev.tasklight.trace.TracedTemplate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * A value for each {@link Place}, which a pass over all tasks finds without hashing. The table
 * itself never changes, so threads may share it.
 */
public final class ByPlace<T> {
  private final ExecutedGraph graph;
  private final int ranks;
  private final List<T> values = new ArrayList<>();

  public ByPlace(ExecutedGraph graph, Function<Place, T> valueOf) {
    this.graph = graph;
    ranks = graph.trace().ranks().size();
    for (TracedTemplate template : graph.trace().templates()) {
      for (int rank = 0; rank < ranks; rank++) {
        values.add(valueOf.apply(new Place(template.index(), rank)));
      }
    }
  }

  public T get(Place place) {
    return values.get(place.template() * ranks + place.rank());
  }

  public T ofTask(long task) {
    return values.get(graph.template(task).index() * ranks + graph.rank(task));
  }

  public T ofTask(NodeBatch batch, int at) {
    return values.get(batch.template(at) * ranks + batch.rank(at));
  }

  public void forEach(BiConsumer<Place, T> action) {
    for (int i = 0; i < values.size(); i++) {
      action.accept(new Place(i / ranks, i % ranks), values.get(i));
    }
  }
}
