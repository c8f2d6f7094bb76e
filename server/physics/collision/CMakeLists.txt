target_sources(fulcrum_physics PRIVATE
    box_box.cpp
    convex.cpp
    convex_contact.cpp
    expanding_polytope.cpp
    find_contacts.cpp
    gap.cpp
    gap_search.cpp
    manifold.cpp
    outline.cpp
    patches.cpp
    ray_cast.cpp
    shape_cast.cpp
    surface_contact.cpp
    time_of_impact.cpp
)
