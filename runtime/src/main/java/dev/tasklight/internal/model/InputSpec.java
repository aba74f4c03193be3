package dev.tasklight.internal.model;

import dev.tasklight.Codec;
import dev.tasklight.internal.codec.Derivation;
import dev.tasklight.trace.InputKind;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** An input of a template. */
public final class InputSpec implements Destination {
  /** How the owner of a pulled input finds the value. */
  @FunctionalInterface
  public interface Lookup {
    @Nullable Object valueOf(Object key, long bits);
  }

  public final TemplateSpec template;
  public final int index;
  public final String name;
  public final InputKind kind;
  public final Codec<Object> codec;

  /** How many values or signals a key needs. A fold without one is told later. */
  public @Nullable KeyFunction count;

  public @Nullable BinaryOperator<Object> fold;
  public @Nullable KeyFunction owner;
  public @Nullable Lookup lookup;
  public boolean lazy;

  InputSpec(TemplateSpec template, int index, String name, InputKind kind, Codec<?> codec) {
    this.template = template;
    this.index = index;
    this.name = name;
    this.kind = kind;
    this.codec = Derivation.erase(codec);
  }

  @Override
  public GraphSpec graph() {
    return template.graph;
  }

  @Override
  public List<InputSpec> reach() {
    return List.of(this);
  }

  @Override
  public String toString() {
    return template.sink ? "sink " + template.name : "'" + name + "' of " + template.name;
  }
}
