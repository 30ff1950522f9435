/** Internal. What Inlet's queue sources share: secrets, watermarks, and their link to a table. */
@NullMarked
package dev.inlet.sources;

import org.jspecify.annotations.NullMarked;
