/** Internal. Result rows as a table, CSV or JSON. */
@NullMarked
package dev.inlet.app.output;

import org.jspecify.annotations.NullMarked;
