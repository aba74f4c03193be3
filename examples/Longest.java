import dev.tasklight.trace.*;
import java.nio.file.Path;
import java.util.*;

/** Reads the trace that its argument names, and prints each template's longest task. */
public class Longest {
  record Found(long ns, int rank, Map<String, Object> key) {}

  public static void main(String[] args) throws Exception {
    Map<String, Found> longest = new TreeMap<>();
    try (Trace trace = Trace.open(Path.of(args[0]))) {
      trace.read(new TraceVisitor() {
        @Override
        public void taskEnd(TracedThread thread, long timeNs, TracedTask task, Ending ending) {
          long ns = timeNs - task.beginNs();
          Found best = longest.get(task.template().name());
          if (ending == Ending.NORMAL && (best == null || ns > best.ns())) {
            // The reader reuses the task, so keep only copies of its parts.
            longest.put(task.template().name(), new Found(ns, thread.rank(), task.key()));
          }
        }
      });
    }
    longest.forEach((template, found) ->
        System.out.println(template + found.key() + ": " + found.ns() + " ns on rank " + found.rank()));
  }
}
