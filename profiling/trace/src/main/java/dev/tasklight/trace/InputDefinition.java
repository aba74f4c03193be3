package dev.tasklight.trace;

/**
 * One input of a template, as the program declared it. Events refer to an input by its position in
 * {@link TracedTemplate#inputs}.
 *
 * <pre>{@code
 * InputDefinition fed = edge.to().inputs().get(edge.input());
 * }</pre>
 */
public record InputDefinition(String name, InputKind kind) {}
