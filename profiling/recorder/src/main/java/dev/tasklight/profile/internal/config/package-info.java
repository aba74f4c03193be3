/**
 * What users type: the profile string, counter names, globs and Score-P filter files. It uses no
 * other package of the recorder.
 */
@NullMarked
package dev.tasklight.profile.internal.config;

import org.jspecify.annotations.NullMarked;
