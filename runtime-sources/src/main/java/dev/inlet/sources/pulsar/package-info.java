/** Internal. The Flink source for Pulsar. */
@NullMarked
package dev.inlet.sources.pulsar;

import org.jspecify.annotations.NullMarked;
