package dev.tasklight.profile.internal.record;

/**
 * What the recorder needs to know of a template when one of its tasks starts. The running graph
 * holds this, so the recorder itself keeps nothing of it.
 *
 * @param id its number in the trace
 * @param counter where its tasks are counted, together with those of all templates of its name
 * @param excluded whether a filter leaves its tasks out of the trace
 */
public record RecordedTemplate(int id, int counter, boolean excluded) {}
