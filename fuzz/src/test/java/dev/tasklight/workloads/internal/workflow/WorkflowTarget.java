package dev.tasklight.workloads.internal.workflow;

import dev.tasklight.fuzz.FuzzTarget;
import dev.tasklight.workloads.internal.harness.BadInputException;
import java.io.ByteArrayInputStream;
import java.io.CharConversionException;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** WfFormat files. */
public final class WorkflowTarget implements FuzzTarget {
  @Override
  public List<byte[]> seeds() {
    return FuzzTarget.utf8(
        """
        {"workflow":{"specification":{"tasks":[{"id":"a","name":"fit_ID01","children":["b"]},
        {"id":"b","name":null,"parents":["a"]},{"id":"c","parents":["a","b"],"files":[{"x":1}]}]},
        "execution":{"tasks":[{"id":"a","runtimeInSeconds":1.5},{"id":"b","runtimeInSeconds":2},
        {"id":"c","runtimeInSeconds":"4"},]}}} // why
        """,
        """
        {"workflow":{"specification":{"tasks":[{"id":"a"},{"id":"b","parents":["a"],"children":[]}]}}}
        """);
  }

  @Override
  public boolean accepts(byte[] input) throws IOException {
    Workflow workflow;
    try {
      workflow = WfFormat.parse(new ByteArrayInputStream(input));
    } catch (CharConversionException e) {
      return false; // InputFile puts the name of the file on it.
    } catch (BadInputException e) {
      return FuzzTarget.refusal(e);
    }
    Set<Workflow.Step> earlier = new HashSet<>();
    for (Workflow.Step step : workflow.steps()) {
      FuzzTarget.check(
          earlier.containsAll(step.parents.keySet()) && earlier.add(step), "parents come first");
      FuzzTarget.check(!step.template.isBlank(), "a template has a name");
    }
    FuzzTarget.check(
        workflow.span() <= workflow.work() * (1 + 1e-9), "the span is within the work");
    return true;
  }
}
