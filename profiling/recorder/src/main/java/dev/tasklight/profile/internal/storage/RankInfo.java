package dev.tasklight.profile.internal.storage;

import java.util.List;

/** What a rank knows of its job. {@code jobId} is empty if the launcher gave none. */
public record RankInfo(
    int rank,
    int ranks,
    int workers,
    String transport,
    String program,
    String jobId,
    List<String> args) {}
