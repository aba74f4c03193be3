package dev.tasklight.internal.codec;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A type whose variables have been replaced by what they stand for.
 *
 * @param arguments its type arguments, or for an array its element type
 * @param unknown the name of the variable that this is, if nothing says what it stands for
 */
record ResolvedType(Class<?> raw, List<ResolvedType> arguments, String unknown) {
  static ResolvedType of(Type type, Map<Type, ResolvedType> variables) {
    if (type instanceof ParameterizedType generic) {
      List<ResolvedType> arguments =
          Arrays.stream(generic.getActualTypeArguments()).map(each -> of(each, variables)).toList();
      return new ResolvedType((Class<?>) generic.getRawType(), arguments, "");
    } else if (type instanceof GenericArrayType array) {
      return of(array.getGenericComponentType(), variables).arrayType();
    } else if (type instanceof WildcardType wildcard) {
      return of(wildcard.getUpperBounds()[0], variables);
    } else if (type instanceof Class<?> plain) {
      return plain.isArray()
          ? of(plain.componentType(), variables).arrayType()
          : new ResolvedType(plain, List.of(), "");
    }
    return variables.getOrDefault(
        type, new ResolvedType(Object.class, List.of(), type.getTypeName()));
  }

  /** The type of one of this record's components. */
  ResolvedType typeOf(RecordComponent component) {
    return of(component.getGenericType(), bind(raw.getTypeParameters()));
  }

  /** One of this sealed interface's cases, with the arguments that it passes on to this. */
  ResolvedType caseOf(Class<?> permitted) {
    Map<Type, ResolvedType> variables = new HashMap<>();
    for (Type parent : permitted.getGenericInterfaces()) {
      if (parent instanceof ParameterizedType generic && generic.getRawType().equals(raw)) {
        variables.putAll(bind(generic.getActualTypeArguments()));
      }
    }
    List<ResolvedType> own =
        Arrays.stream(permitted.getTypeParameters()).map(each -> of(each, variables)).toList();
    return new ResolvedType(permitted, own, "");
  }

  /** How many types it is made of. */
  int size() {
    return 1 + arguments.stream().mapToInt(ResolvedType::size).sum();
  }

  private Map<Type, ResolvedType> bind(Type[] variables) {
    Map<Type, ResolvedType> bound = new HashMap<>();
    for (int i = 0; i < arguments.size(); i++) {
      bound.put(variables[i], arguments.get(i));
    }
    return bound;
  }

  private ResolvedType arrayType() {
    return new ResolvedType(raw.arrayType(), List.of(this), "");
  }
}
