package dev.tasklight.internal.codec;

import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.net.URL;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to find what the objects of a class refer to. A codec of the program's own does not say, so
 * this reads fields. Those of the JDK's classes are closed, and the common ones are known by name.
 *
 * @param members the instance fields that can be read
 */
record ClassLayout(Kind kind, List<Member> members) {
  /** Where an object keeps its references. */
  enum Kind {
    /** Neither it nor anything that it refers to can change. */
    IMMUTABLE,
    /** It can change, but refers to nothing else that can. */
    LEAF,
    /** In its elements: an array of objects, or a collection or map that is not a view. */
    CONTAINER,
    FIELDS,
    /** Unknown, since its fields cannot be read. It may refer to any other object. */
    OPAQUE
  }

  /**
   * A field.
   *
   * @param immutable whether its type says that its value cannot change
   * @param flat whether its type says so of the elements, should its value be a container
   */
  record Member(Field field, boolean immutable, boolean flat) {
    @Nullable Object in(Object owner) {
      try {
        return field.get(owner);
      } catch (IllegalAccessException e) {
        throw new LinkageError(field + " was made accessible", e);
      }
    }
  }

  private static final Set<Class<?>> IMMUTABLES =
      Set.of(
          String.class,
          BigInteger.class,
          BigDecimal.class,
          UUID.class,
          URI.class,
          URL.class,
          Class.class);

  private static final Set<Class<?>> LEAVES = Set.of(BitSet.class, StringBuilder.class);

  /** Not {@code TreeSet}, whose views are of the same class. */
  private static final Set<Class<?>> CONTAINERS =
      Stream.<Class<?>>of(
              ArrayList.class,
              LinkedList.class,
              ArrayDeque.class,
              HashSet.class,
              LinkedHashSet.class,
              HashMap.class,
              LinkedHashMap.class,
              TreeMap.class,
              List.of().getClass(),
              List.of(0).getClass(),
              Set.of().getClass(),
              Set.of(0).getClass(),
              Map.of().getClass(),
              Map.of(0, 0).getClass())
          .collect(Collectors.toUnmodifiableSet());

  private static final ClassValue<ClassLayout> OF_CLASS =
      new ClassValue<>() {
        @Override
        protected ClassLayout computeValue(Class<?> type) {
          try {
            return inspect(type);
          } catch (LinkageError | TypeNotPresentException e) { // A field's class is missing.
            return new ClassLayout(Kind.OPAQUE, List.of());
          }
        }
      };

  static ClassLayout of(Object value) {
    return OF_CLASS.get(value.getClass());
  }

  private static ClassLayout inspect(Class<?> type) {
    if (isImmutable(type, new HashSet<>())) {
      return new ClassLayout(Kind.IMMUTABLE, List.of());
    } else if (type.isArray()) {
      boolean flat = isAlwaysImmutable(type.componentType(), new HashSet<>());
      return new ClassLayout(flat ? Kind.LEAF : Kind.CONTAINER, List.of());
    } else if (LEAVES.contains(type)) {
      return new ClassLayout(Kind.LEAF, List.of());
    } else if (CONTAINERS.contains(type)) {
      return new ClassLayout(Kind.CONTAINER, List.of());
    }
    List<Field> fields = fieldsOf(type);
    List<Member> open =
        fields.stream().filter(Field::trySetAccessible).map(ClassLayout::memberOf).toList();
    return new ClassLayout(open.size() == fields.size() ? Kind.FIELDS : Kind.OPAQUE, open);
  }

  private static Member memberOf(Field field) {
    boolean flat =
        field.getGenericType() instanceof ParameterizedType generic
            && field.getType().getPackageName().equals("java.util")
            && Arrays.stream(generic.getActualTypeArguments())
                .allMatch(argument -> isAlwaysImmutable(argument, new HashSet<>()));
    return new Member(field, isAlwaysImmutable(field.getType(), new HashSet<>()), flat);
  }

  /** Whether a variable of this type can hold only immutable values, whatever their subclass. */
  private static boolean isAlwaysImmutable(Type declared, Set<Class<?>> seen) {
    return declared instanceof Class<?> type
        && (Modifier.isFinal(type.getModifiers()) || type.isEnum() || IMMUTABLES.contains(type))
        && isImmutable(type, seen);
  }

  private static boolean isImmutable(Class<?> type, Set<Class<?>> seen) {
    if (type.isArray()) {
      return false;
    } else if (MethodType.methodType(type).unwrap().returnType().isPrimitive()
        || IMMUTABLES.contains(type)
        || Enum.class.isAssignableFrom(type)
        || type.getPackageName().equals("java.time")
        || !seen.add(type)) {
      return true;
    }
    return fieldsOf(type).stream()
        .allMatch(
            field ->
                Modifier.isFinal(field.getModifiers())
                    && field.trySetAccessible()
                    && isAlwaysImmutable(field.getType(), seen));
  }

  private static List<Field> fieldsOf(Class<?> type) {
    return Stream.<Class<?>>iterate(type, level -> level != null, Class::getSuperclass)
        .flatMap(level -> Arrays.stream(level.getDeclaredFields()))
        .filter(field -> !Modifier.isStatic(field.getModifiers()))
        .toList();
  }
}
