/** Internal. Databricks' functions over JSON text and timestamps, as they run in a job. */
@NullMarked
package dev.inlet.sources.json;

import org.jspecify.annotations.NullMarked;
