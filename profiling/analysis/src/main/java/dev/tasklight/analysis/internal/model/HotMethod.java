package dev.tasklight.analysis.internal.model;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.List;

/**
 * A method of the program, and the samples of a template's tasks in which it was the innermost one.
 * Time in the JDK and in the runtime counts for the method that called them.
 *
 * @param line the line with the most samples, or 0 if that is not known
 * @param calls the chain of calls from it that has at least half of those samples
 * @param nativeSamples those that were in native code, which is sampled even while it waits
 */
public record HotMethod(
    String method, long samples, int line, List<String> calls, @JsonIgnore long nativeSamples) {}
