package dev.tasklight.trace;

/** One input of a template. */
public record InputDefinition(String name, InputKind kind) {}
