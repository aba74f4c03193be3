package dev.tasklight.internal.api;

import dev.tasklight.Port;
import dev.tasklight.internal.model.Junction;

record PortHandle<K, V>(Junction destination) implements Port<K, V>, Handle {}
