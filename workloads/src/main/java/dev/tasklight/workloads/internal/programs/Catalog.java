package dev.tasklight.workloads.internal.programs;

import dev.tasklight.workloads.internal.cholesky.Cholesky;
import dev.tasklight.workloads.internal.harness.BadInputException;
import dev.tasklight.workloads.internal.harness.Program;
import dev.tasklight.workloads.internal.jacobi.Jacobi;
import dev.tasklight.workloads.internal.taskbench.TaskBench;
import dev.tasklight.workloads.internal.workflow.WorkflowReplay;
import java.util.List;

/** The bundled programs, by the names that {@code tasklight example} takes. */
public final class Catalog {
  public static final List<String> NAMES =
      List.of(
          "cholesky",
          "workflow",
          "wavefront",
          "chain",
          "taskbench",
          "jacobi",
          "quadrature",
          "stream");

  private Catalog() {}

  /** Makes a program whose options all have their defaults. */
  public static Program create(String name) {
    return switch (name) {
      case "cholesky" -> new Cholesky();
      case "workflow" -> new WorkflowReplay();
      case "wavefront" -> new Wavefront();
      case "chain" -> new Chain();
      case "taskbench" -> new TaskBench();
      case "jacobi" -> new Jacobi();
      case "quadrature" -> new Quadrature();
      case "stream" -> new StreamKernels();
      default ->
          throw new BadInputException("no such example; choose from " + String.join(", ", NAMES));
    };
  }
}
