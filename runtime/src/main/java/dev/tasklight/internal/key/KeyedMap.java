package dev.tasklight.internal.key;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A map whose keys compare by content, as tasks' keys do, even where they hold arrays. */
public final class KeyedMap<K, V> extends AbstractMap<K, V> {
  private record Content(KeyType type, Object key, long bits) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Content that
          && bits == that.bits
          && type.equalGivenBits(key, that.key);
    }

    @Override
    public int hashCode() {
      return (int) KeyType.mix(bits);
    }
  }

  private final KeyType keyType;
  private final Map<Content, Map.Entry<K, V>> entries = new LinkedHashMap<>();

  public KeyedMap(KeyType keyType) {
    this.keyType = keyType;
  }

  @Override
  public @Nullable V put(K key, V value) {
    return valueOf(entries.put(contentOf(key), new SimpleEntry<>(key, value)));
  }

  @Override
  public @Nullable V get(Object key) {
    return keyType.isInstance(key) ? valueOf(entries.get(contentOf(key))) : null;
  }

  @Override
  public @Nullable V remove(Object key) {
    return keyType.isInstance(key) ? valueOf(entries.remove(contentOf(key))) : null;
  }

  @Override
  public boolean containsKey(Object key) {
    return get(key) != null;
  }

  @Override
  public Set<Map.Entry<K, V>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public Iterator<Map.Entry<K, V>> iterator() {
        return entries.values().iterator();
      }

      @Override
      public int size() {
        return entries.size();
      }
    };
  }

  private Content contentOf(Object key) {
    return new Content(keyType, key, keyType.bits(key));
  }

  private @Nullable V valueOf(Map.@Nullable Entry<K, V> entry) {
    return entry == null ? null : entry.getValue();
  }
}
