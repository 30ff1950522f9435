/** Internal. The Flink source for Alibaba Cloud MNS. */
@NullMarked
package dev.inlet.sources.mns;

import org.jspecify.annotations.NullMarked;
