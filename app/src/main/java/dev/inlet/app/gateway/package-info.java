/** The REST protocol of Flink's SQL Gateway, over Inlet's sessions. */
@NullMarked
package dev.inlet.app.gateway;

import org.jspecify.annotations.NullMarked;
