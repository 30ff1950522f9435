package dev.inlet.catalog;

import java.util.Map;

/**
 * A source of a streaming table.
 *
 * @param options its connector options, with which DROP cleans up without planning the query
 * @param start its start point, as it was fixed at CREATE
 */
public record StoredSource(Map<String, String> options, String start) {}
