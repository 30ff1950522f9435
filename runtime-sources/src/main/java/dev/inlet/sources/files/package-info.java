/** The formats by which {@code read_generic} reads CSV and JSON files. */
@NullMarked
package dev.inlet.sources.files;

import org.jspecify.annotations.NullMarked;
