/** Internal. The read functions: their declarations, their validation, and their planning. */
@NullMarked
package dev.inlet.functions;

import org.jspecify.annotations.NullMarked;
