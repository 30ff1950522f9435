package dev.inlet.session;

import java.util.List;

/**
 * What could be typed at a place in a script.
 *
 * @param start the offset of the text that a candidate replaces
 * @param end the offset just past that text
 * @param candidates the replacements, the likeliest first
 */
public record Completion(int start, int end, List<String> candidates) {}
