inline void pointwise(real& at_point, real of_node) { at_point = of_node; }
