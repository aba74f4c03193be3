package dev.tasklight.analysis.internal.diagnose;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingInt;

import dev.tasklight.analysis.internal.metrics.CoreGroup;
import dev.tasklight.analysis.internal.model.Finding.Kind;
import dev.tasklight.analysis.internal.model.HotMethod;
import dev.tasklight.analysis.internal.model.TemplateStats;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.internal.support.Units;
import java.util.ArrayList;
import java.util.Collections;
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

  /** A sampler that is late now and then explains so much more time than its samples. */
  private static final double MOST_SCALING = 1.5;

  /** The sampler sleeps for whole milliseconds, so its real period is about one longer. */
  private static final long SAMPLER_DELAY_NS = 1_000_000;

  private static final int JAVA_THREADS_PER_PERIOD = 5;

  private record Candidate(
      TemplateStats template,
      HotMethod method,
      long samples,
      long cpuNs,
      long starvedNs,
      boolean missesSome) {
    /** Only computing waits for a core, so a method's part of that wait goes away with it. */
    long ns() {
      return cpuNs + starvedNs;
    }
  }

  private final Diagnosis run;

  /** Zero if the trace does not say. */
  private final long periodNs;

  private final int workersInJvm;

  HotMethodFinding(Diagnosis run) {
    this.run = run;
    List<TracedRank> ranks = run.graph.trace().ranks();
    periodNs =
        ranks.stream().mapToLong(rank -> CoreGroup.setting(rank, "sample_period")).max().orElse(0);
    workersInJvm =
        Collections.max(
            ranks.stream()
                .collect(groupingBy(CoreGroup::jvmOf, summingInt(TracedRank::workers)))
                .values());
  }

  void add() {
    List<Candidate> candidates = new ArrayList<>();
    for (TemplateStats template : run.report.templates()) {
      if (template.cpuNs() != null && template.methods() != null) {
        addCandidates(template, template.methods(), template.cpuNs(), candidates);
      }
    }
    candidates.stream()
        .filter(each -> each.method.samples() >= FEWEST_SAMPLES)
        .max(Comparator.comparingLong(Candidate::ns))
        .filter(hottest -> run.share(hottest.ns()) >= LEAST_SHARE)
        .ifPresent(this::add);
  }

  /** Shares a template's CPU time out among its methods, as far as their samples bear that out. */
  private void addCandidates(
      TemplateStats template, List<HotMethod> methods, long cpuNs, List<Candidate> candidates) {
    long samples = methods.stream().mapToLong(HotMethod::samples).sum();
    long mostWaiting =
        periodNs == 0 ? 0 : Objects.requireNonNullElse(template.blockedNs(), 0L) / periodNs;
    long inNativeCode = methods.stream().mapToLong(HotMethod::nativeSamples).sum();
    long computing = samples - Math.min(inNativeCode, mostWaiting);
    for (HotMethod method : methods) {
      long own = method.samples() - Math.min(method.nativeSamples(), mostWaiting);
      double part = (double) own / Math.max(1, computing);
      // Flight Recorder drops the samples that fall in some of the JVM's own code, such as
      // System.arraycopy. That time must not go to the methods that it did see.
      double seenNs = (double) own * mostNsPerSample(method);
      boolean missesSome = periodNs > 0 && part * cpuNs > MOST_SCALING * seenNs;
      part = missesSome ? (double) own * periodNs / cpuNs : part;
      long starvedNs = Objects.requireNonNullElse(template.starvedNs(), 0L);
      candidates.add(
          new Candidate(
              template,
              method,
              samples,
              Math.round(part * cpuNs),
              Math.round(part * starvedNs),
              missesSome));
    }
  }

  /** Each period samples only a few threads, and only one in native code. */
  private double mostNsPerSample(HotMethod method) {
    int threads = 2 * method.nativeSamples() > method.samples() ? 1 : JAVA_THREADS_PER_PERIOD;
    return (periodNs + SAMPLER_DELAY_NS) * Math.max(1, (double) workersInJvm / threads);
  }

  private void add(Candidate hottest) {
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
                "Tasks of %s compute for %s %s in %s.%s",
                hottest.template.label(),
                hottest.missesSome ? "at least" : "about",
                Units.time(hottest.cpuNs),
                method.method(),
                calls),
            String.format(
                "It has %s of the template's %s%s.%s",
                Units.count(method.samples()),
                Units.count(hottest.samples, "stack sample"),
                method.line() == 0 ? "" : ", most often at line " + method.line(),
                (hottest.missesSome
                        ? " The samples miss much of the template's time, so it may cost more."
                        : "")
                    + starved),
            "Make that method faster, or move work that it repeats out of it. 'export --format flamegraph' shows its callers.");
  }
}
