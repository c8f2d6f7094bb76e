target_sources(fulcrum_physics PRIVATE
    compound.cpp
    fixed_tree.cpp
    height_field.cpp
    hull.cpp
    interior.cpp
    mass.cpp
    mesh.cpp
    portions.cpp
    shape.cpp
    shape_traits.cpp
    surfaces.cpp
)
