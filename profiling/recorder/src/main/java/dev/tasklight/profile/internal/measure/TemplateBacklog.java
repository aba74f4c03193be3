package dev.tasklight.profile.internal.measure;

/**
 * The tasks of one template that a rank holds, as {@code Measurement.Backlog} describes them.
 *
 * @param template its id in the trace
 */
public record TemplateBacklog(int template, long ready, long waiting, long bytes, int input) {}
