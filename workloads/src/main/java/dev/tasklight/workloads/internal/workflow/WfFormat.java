package dev.tasklight.workloads.internal.workflow;

import static dev.tasklight.trace.internal.support.UserText.quote;

import dev.tasklight.workloads.internal.harness.BadInputException;
import dev.tasklight.workloads.internal.harness.InputFile;
import dev.tasklight.workloads.internal.workflow.WfDocument.Body;
import dev.tasklight.workloads.internal.workflow.WfDocument.Declared;
import dev.tasklight.workloads.internal.workflow.WfDocument.Executed;
import dev.tasklight.workloads.internal.workflow.WfDocument.Section;
import dev.tasklight.workloads.internal.workflow.Workflow.Step;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns a WfFormat file into a workflow, or names the task that is wrong. */
final class WfFormat {
  static final int MOST_TEMPLATES = 10_000;

  private WfFormat() {}

  static Workflow read(String file) {
    // A pipe cannot be read twice.
    if (new File(file).isFile()) {
      InputFile.read(file, WfJson::skim);
    }
    return InputFile.read(file, WfFormat::parse);
  }

  static Workflow parse(InputStream in) throws IOException {
    Body body = WfDocument.parse(in).workflow();
    List<Declared> declared = tasksOf(body == null ? null : body.specification());
    if (body == null || declared.isEmpty()) {
      throw new BadInputException(
          "no tasks under workflow.specification.tasks, where WfFormat 1.5 has them");
    }
    Map<String, Double> runtimes = runtimes(tasksOf(body.execution()));
    Map<String, Step> steps = new LinkedHashMap<>();
    for (Declared task : declared) {
      String id = task.id();
      if (id == null || id.isBlank()) {
        throw new BadInputException("task number " + (steps.size() + 1) + " has no id");
      }
      double seconds = body.execution() == null ? 0 : runtime(runtimes, id);
      if (steps.put(id, new Step(id, template(id, task.name()), seconds)) != null) {
        throw new BadInputException("two tasks have the id " + quote(id));
      }
    }
    if (steps.values().stream().map(step -> step.template).distinct().count() > MOST_TEMPLATES) {
      throw new BadInputException("the tasks have more than " + MOST_TEMPLATES + " distinct names");
    }
    for (Declared task : declared) {
      Step step = Objects.requireNonNull(steps.get(task.id()));
      resolve(steps, step, "parent", task.parents()).forEach(step::dependOn);
      resolve(steps, step, "child", task.children()).forEach(child -> child.dependOn(step));
    }
    return new Workflow(steps);
  }

  private static String template(String id, @Nullable String name) {
    return (name == null || name.isBlank() ? id : name)
        .strip()
        .replaceFirst("(?<=\\S)_ID\\d+\\z", "");
  }

  private static Map<String, Double> runtimes(List<Executed> executed) {
    Map<String, Double> runtimes = new HashMap<>();
    for (Executed task : executed) {
      if (task.id() != null && task.runtimeInSeconds() != null) {
        Double other = runtimes.put(task.id(), task.runtimeInSeconds());
        if (other != null && !other.equals(task.runtimeInSeconds())) {
          throw new BadInputException("task " + quote(task.id()) + " has two different runtimes");
        }
      }
    }
    return runtimes;
  }

  private static double runtime(Map<String, Double> runtimes, String id) {
    Double seconds = runtimes.get(id);
    if (seconds == null || !(seconds >= 0 && seconds <= 1e9)) {
      throw new BadInputException(
          "task "
              + quote(id)
              + " needs a runtimeInSeconds from 0 to 1e9 in workflow.execution.tasks"
              + (seconds == null ? "" : ", not " + seconds));
    }
    return seconds;
  }

  private static List<Step> resolve(
      Map<String, Step> steps, Step of, String relation, @Nullable List<@Nullable String> ids) {
    List<Step> found = new ArrayList<>();
    for (String id : ids == null ? List.<String>of() : ids) {
      Step step = steps.get(id);
      if (step == null) {
        throw new BadInputException(
            "task " + quote(of.id) + " has the unknown " + relation + " " + quote("" + id));
      }
      found.add(step);
    }
    return found;
  }

  private static <T> List<T> tasksOf(@Nullable Section<T> section) {
    if (section == null || section.tasks() == null) {
      return List.of();
    }
    return section.tasks().stream().filter(Objects::nonNull).toList();
  }
}
