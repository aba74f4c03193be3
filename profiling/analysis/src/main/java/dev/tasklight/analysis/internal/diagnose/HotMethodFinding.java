package dev.tasklight.analysis.internal.diagnose;

import dev.tasklight.analysis.internal.model.Finding.Kind;
import dev.tasklight.analysis.internal.model.HotMethod;
import dev.tasklight.analysis.internal.model.TemplateStats;
import dev.tasklight.trace.internal.support.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** The finding that one method of the program has much of the workers' time. */
final class HotMethodFinding {
  private static final double LEAST_SHARE = 0.30;
  private static final long FEWEST_SAMPLES = 20;

  /** A smaller share of waiting for a core is not worth a sentence. */
  private static final double NOTABLE = 0.01;

  /** Deeper calls are the business of the library that the method uses. */
  private static final int MOST_CALLS = 3;

  private record Candidate(
      TemplateStats template, HotMethod method, long samples, long cpuNs, long starvedNs) {
    /** Only computing waits for a core, so a method's part of that wait goes away with it. */
    long ns() {
      return cpuNs + starvedNs;
    }
  }

  private HotMethodFinding() {}

  static void add(Diagnosis run) {
    List<Candidate> candidates = new ArrayList<>();
    for (TemplateStats template : run.report.templates()) {
      List<HotMethod> methods = template.methods();
      Long cpuNs = template.cpuNs();
      if (cpuNs != null && methods != null && !methods.isEmpty()) {
        // A native call is sampled even while it waits, so the samples share out no blocked time.
        long samples = methods.stream().mapToLong(HotMethod::samples).sum();
        double part = (double) methods.get(0).samples() / samples;
        long starvedNs = Objects.requireNonNullElse(template.starvedNs(), 0L);
        candidates.add(
            new Candidate(
                template,
                methods.get(0),
                samples,
                Math.round(part * cpuNs),
                Math.round(part * starvedNs)));
      }
    }
    candidates.stream()
        .filter(each -> each.method.samples() >= FEWEST_SAMPLES)
        .max(Comparator.comparingLong(Candidate::ns))
        .filter(hottest -> run.share(hottest.ns()) >= LEAST_SHARE)
        .ifPresent(hottest -> add(run, hottest));
  }

  private static void add(Diagnosis run, Candidate hottest) {
    HotMethod method = hottest.method;
    String calls =
        method.calls().isEmpty()
            ? ""
            : " Most of that is in its call of "
                + String.join(" > ", method.calls().stream().limit(MOST_CALLS).toList())
                + ".";
    String starved =
        run.share(hottest.starvedNs) < NOTABLE
            ? ""
            : " The cost includes its "
                + Units.time(hottest.starvedNs)
                + " of those tasks' wait for a core.";
    // Every program that computes has a hottest method, so other findings come first. Only what
    // the JVM adds to any such program has to be half as large.
    double others = run.leastPrecedenceBut(Kind.WARM_UP, Kind.STARVED, Kind.GC);
    run.draft(Kind.HOT_METHOD, run.share(hottest.ns()))
        .weighing(Math.min(others, run.share(hottest.ns()) / 2))
        .about(hottest.template.label(), null)
        .add(
            String.format(
                "Tasks of %s compute for about %s in %s.%s",
                hottest.template.label(), Units.time(hottest.cpuNs), method.method(), calls),
            String.format(
                "It has %s of the template's %s%s.%s",
                Units.count(method.samples()),
                Units.count(hottest.samples, "stack sample"),
                method.line() == 0 ? "" : ", most often at line " + method.line(),
                starved),
            "Make that method faster, or move work that it repeats out of it. 'export --format flamegraph' shows its callers.");
  }
}
