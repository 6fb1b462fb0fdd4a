// A pipe with a bend of 90 degrees. To make its mesh: gmsh -3 pipe.geo
radius = 0.5;
bend = 1.2;

Point(1) = {bend, 0, 0};
Point(2) = {bend + radius, 0, 0};
Point(3) = {bend, 0, radius};
Point(4) = {bend - radius, 0, 0};
Point(5) = {bend, 0, -radius};
Circle(1) = {2, 1, 3};
Circle(2) = {3, 1, 4};
Circle(3) = {4, 1, 5};
Circle(4) = {5, 1, 2};
Transfinite Curve{1:4} = 3;
Curve Loop(1) = {1:4};
Plane Surface(1) = {1};
Recombine Surface{1};

swept[] = Extrude {{0, 0, 1}, {0, 0, 0}, Pi / 2} { Surface{1}; Layers{4}; Recombine; };

Physical Surface("dirichlet") = {1, swept[0]};
Physical Volume("pipe") = {swept[1]};

Mesh.MeshSizeMax = 0.35;
Mesh.ElementOrder = 2;
Mesh.MshFileVersion = 4.1;
