target_sources(fulcrum_physics PRIVATE
    box_tree.cpp
    compound.cpp
    height_field.cpp
    hull.cpp
    mass.cpp
    mesh.cpp
    shape.cpp
    shape_traits.cpp
)
