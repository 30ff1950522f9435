/**
 * Internal. Makes another connector's unbounded source stop at its backlog, for a refresh.
 *
 * <p>May use: sources.flink, sources.option, sources.reader, sources.status.
 */
@NullMarked
package dev.inlet.sources.generic.bounded;

import org.jspecify.annotations.NullMarked;
