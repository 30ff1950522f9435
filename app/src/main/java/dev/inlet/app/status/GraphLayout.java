package dev.inlet.app.status;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.eclipse.elk.alg.layered.LayeredLayoutProvider;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.alg.layered.options.OrderingStrategy;
import org.eclipse.elk.core.data.LayoutMetaDataService;
import org.eclipse.elk.core.options.Direction;
import org.eclipse.elk.core.util.NullElkProgressMonitor;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkEdgeSection;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.util.ElkGraphUtil;

/**
 * Places the datasets from left to right, and routes their edges, with the Eclipse Layout Kernel.
 */
final class GraphLayout {
  /** The size of a card in page.css. */
  private static final int WIDTH = 256;

  private static final int HEIGHT = 84;

  private GraphLayout() {}

  static JsonNode of(Map<String, List<String>> inputs) {
    // This registers the types of the algorithm's options.
    LayoutMetaDataService unused = LayoutMetaDataService.getInstance();
    ElkNode graph = ElkGraphUtil.createGraph();
    graph
        .setProperty(LayeredOptions.DIRECTION, Direction.RIGHT)
        .setProperty(LayeredOptions.CONSIDER_MODEL_ORDER_STRATEGY, OrderingStrategy.NODES_AND_EDGES)
        .setProperty(LayeredOptions.SPACING_EDGE_EDGE_BETWEEN_LAYERS, 6.0)
        .setProperty(LayeredOptions.ASPECT_RATIO, 0.6)
        .setProperty(LayeredOptions.SPACING_NODE_NODE, 16.0)
        .setProperty(LayeredOptions.SPACING_COMPONENT_COMPONENT, 36.0)
        .setProperty(LayeredOptions.SPACING_NODE_NODE_BETWEEN_LAYERS, 44.0)
        .setProperty(LayeredOptions.SPACING_EDGE_NODE_BETWEEN_LAYERS, 22.0);
    Map<String, ElkNode> nodes = new TreeMap<>();
    Function<String, ElkNode> node =
        name ->
            nodes.computeIfAbsent(
                name,
                key -> {
                  ElkNode made = ElkGraphUtil.createNode(graph);
                  made.setIdentifier(name);
                  made.setDimensions(WIDTH, HEIGHT);
                  return made;
                });
    inputs.forEach(
        (name, reads) -> {
          ElkNode reader = node.apply(name);
          reads.forEach(input -> ElkGraphUtil.createSimpleEdge(node.apply(input), reader));
        });
    new LayeredLayoutProvider().layout(graph, new NullElkProgressMonitor());

    ObjectNode layout =
        JsonNodeFactory.instance
            .objectNode()
            .put("width", graph.getWidth())
            .put("height", graph.getHeight());
    ArrayNode places = layout.putArray("nodes");
    nodes.forEach(
        (name, placed) ->
            places.addObject().put("name", name).put("x", placed.getX()).put("y", placed.getY()));
    ArrayNode edges = layout.putArray("edges");
    for (ElkEdge edge : graph.getContainedEdges()) {
      ElkEdgeSection route = edge.getSections().get(0);
      ArrayNode points =
          edges
              .addObject()
              .put("from", edge.getSources().get(0).getIdentifier())
              .put("to", edge.getTargets().get(0).getIdentifier())
              .putArray("points")
              .add(route.getStartX())
              .add(route.getStartY());
      route.getBendPoints().forEach(bend -> points.add(bend.getX()).add(bend.getY()));
      points.add(route.getEndX()).add(route.getEndY());
    }
    return layout;
  }
}
