/**
 * Internal. The REST protocol of Flink's SQL Gateway, over Inlet's sessions.
 *
 * <p>May use: app.status, app.output.
 */
@NullMarked
package dev.inlet.app.gateway;

import org.jspecify.annotations.NullMarked;
