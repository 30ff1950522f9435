/** The Jupyter kernel. */
@NullMarked
package dev.inlet.app.notebook;

import org.jspecify.annotations.NullMarked;
