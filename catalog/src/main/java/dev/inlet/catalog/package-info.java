/** Internal. What a warehouse stores: tables, their definitions, their resume points and leases. */
@NullMarked
package dev.inlet.catalog;

import org.jspecify.annotations.NullMarked;
