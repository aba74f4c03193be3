package dev.tasklight.profile.internal.services;

import dev.tasklight.profile.internal.config.Output;
import dev.tasklight.profile.internal.config.ReportOptions;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.profile.internal.services.peers.Peers;
import dev.tasklight.profile.internal.services.peers.Request;

/** Gathers the ranks' trees on rank 0 and writes the report: at exit, and at an interval. */
final class ReportWriter {
  private final Recorder recorder;
  private final Peers peers;
  private final ReportOptions options;
  private final Output output;
  private boolean finished;

  ReportWriter(Recorder recorder, Peers peers, ReportOptions options) {
    this.recorder = recorder;
    this.peers = peers;
    this.options = options;
    output = new Output(options.output());
  }

  void start() {
    if (options.intervalNs() > 0) {
      recorder.timer().every(options.intervalNs(), this::write);
    }
  }

  synchronized void finish() {
    write();
    finished = true;
  }

  private synchronized void write() {
    if (!finished) {
      ProfileReport report = new ProfileReport(peers.askAll(Request.PROFILE));
      output.write(
          options.json()
              ? report.json(recorder.metadata())
              : report.text(options.layout(), recorder.metadata()),
          false);
    }
  }
}
