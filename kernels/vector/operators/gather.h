inline void pointwise(real& at_node, real sum_of_points) { at_node = sum_of_points; }
