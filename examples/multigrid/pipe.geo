// A pipe with a bend of 90 degrees. To make its mesh: gmsh -3 pipe.geo
radius = 0.5;
bend = 1.2;

// The section is a square with four quadrilaterals around it, so three elements meet at its corners.
Point(9) = {bend, 0, 0};
For n In {1:4}
  Point(n) = {bend + radius * Cos(n * Pi / 2), 0, radius * Sin(n * Pi / 2)};
  Point(4 + n) = {bend + radius / 2 * Cos(n * Pi / 2), 0, radius / 2 * Sin(n * Pi / 2)};
EndFor
For n In {1:4}
  Circle(n) = {n, 9, n % 4 + 1};
  Line(4 + n) = {4 + n, n % 4 + 5};
  Line(8 + n) = {4 + n, n};
EndFor
For n In {1:4}
  Curve Loop(n) = {8 + n, n, -(n % 4 + 9), -(4 + n)};
  Plane Surface(n) = {n};
EndFor
Curve Loop(5) = {5:8};
Plane Surface(5) = {5};
Transfinite Curve{1:8} = 3;
Transfinite Curve{9:12} = 2;
Transfinite Surface{1:5};
Recombine Surface{1:5};

// Each surface gives its far end, its volume and its four sides.
swept[] = Extrude {{0, 0, 1}, {0, 0, 0}, Pi / 2} { Surface{1:5}; Layers{4}; Recombine; };
Physical Surface("dirichlet") = {1:5, swept[{0:24:6}]};
Physical Volume("pipe") = {swept[{1:25:6}]};

Mesh.ElementOrder = 2;
Mesh.MshFileVersion = 4.1;
