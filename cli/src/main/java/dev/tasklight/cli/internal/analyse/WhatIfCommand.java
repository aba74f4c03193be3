package dev.tasklight.cli.internal.analyse;

import dev.tasklight.analysis.Result;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tasklight whatif}. */
@Command(
    name = "whatif",
    description = "Predict the run time with other workers, faster tasks or another network.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class WhatIfCommand extends ResultCommand {
  @Parameters(paramLabel = "TRACE", description = TRACE_HELP)
  Path trace;

  @Option(names = "--workers", paramLabel = "N", description = "Workers on each rank.")
  @Nullable Integer workers;

  @Option(
      names = "--cores",
      paramLabel = "N",
      description = "Cores for each rank. By default the ranks share those that the run had.")
  @Nullable Integer cores;

  @Option(
      names = "--speedup",
      paramLabel = "TEMPLATE=F",
      description = "Make a template F times as fast. May be repeated.")
  List<String> speedups = new ArrayList<>();

  @Option(
      names = "--latency",
      paramLabel = "T",
      description = "The base latency of messages, fences and collectives, such as 20us.")
  @Nullable String latency;

  @Option(
      names = "--bandwidth",
      paramLabel = "B",
      description = "The link from one rank to another, such as 12.5GB/s or 100Gbit/s.")
  @Nullable String bandwidth;

  @Option(
      names = "--priorities",
      paramLabel = "longest-path",
      description = "Run first the task with the most task time between it and the end.")
  @Nullable String priorities;

  @Option(
      names = "--balance",
      description = "Let any rank run any task. Messages stay as they were.")
  boolean balance;

  @Override
  Result analyse() {
    return analyses()
        .whatIf(trace, workers, cores, speedups, latency, bandwidth, priorities, balance);
  }
}
