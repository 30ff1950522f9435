/**
 * Internal. A faster writer for the Parquet files of Paimon's tables. It encodes a page at a time,
 * and leaves the file's structure to Parquet's own classes.
 *
 * <p>May use: no other package of its module.
 */
@NullMarked
package dev.inlet.catalog.parquet;

import org.jspecify.annotations.NullMarked;
