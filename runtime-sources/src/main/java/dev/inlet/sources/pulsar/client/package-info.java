/**
 * Internal. The adapter to Pulsar's client, and the options that it takes.
 *
 * <p>May use: sources.option, sources.payload.value, sources.reader, sources.spi.
 */
@NullMarked
package dev.inlet.sources.pulsar.client;

import org.jspecify.annotations.NullMarked;
