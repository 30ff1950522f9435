/** Internal. Inlet's SQL dialect, as an extension of Flink's parser. */
@NullMarked
package dev.inlet.parser;

import org.jspecify.annotations.NullMarked;
