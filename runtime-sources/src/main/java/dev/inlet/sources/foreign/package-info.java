/** Internal. Other people's connectors: finding them, and ending a refresh over their sources. */
@NullMarked
package dev.inlet.sources.foreign;

import org.jspecify.annotations.NullMarked;
